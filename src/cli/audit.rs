//! `storage-gate audit`: flags into settings.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use super::values::{DAY, duration};
use crate::audit::{self, Options};
use crate::cluster::Connection;
use crate::daemon::process::{self, LogFormat};

const EXAMPLES: &str = "\
This command writes Events and reports to the cluster. For a read-only check, use `doctor`.

Examples:
  storage-gate audit
  storage-gate audit --interval 1m --health-listen 127.0.0.1:8080 --config gate.yaml";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How often to check the cluster, from the start of one pass to the start of the next
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = duration::<1, DAY>)]
    interval: Duration,

    /// Address for /livez, /readyz and /metrics, over HTTP
    #[arg(long, value_name = "ADDRESS", default_value = "0.0.0.0:8080")]
    health_listen: SocketAddr,

    /// Configuration file, which sets the mode, each rule's action and extra drivers
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Format of the log on standard error. RUST_LOG sets its level
    #[arg(long, value_name = "FORMAT", default_value = "json")]
    log_format: LogFormat,

    #[command(flatten)]
    connection: Connection,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Args { interval, health_listen, config, log_format, connection } = args;
    let options = Options { interval, health_listen, config: super::load_config(config.as_deref())?, connection };
    process::run(log_format, |shutdown| audit::run(options, shutdown))?;
    Ok(ExitCode::SUCCESS)
}
