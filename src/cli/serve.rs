//! `storage-gate serve`: flags into settings.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use super::values::{DAY, duration, name, namespace};
use crate::cluster::Connection;
use crate::daemon::process::{self, LogFormat};
use crate::model::{KeepPolicy, Size};
use crate::serve::admission::Settings;
use crate::serve::{self, CertificateSource, Options};

const EXAMPLES: &str = "\
Examples:
  storage-gate serve
  storage-gate serve --hold 2m --expected-class gp3
  storage-gate serve --keep-deleted 7d --keep-deleted-max-size 500Gi
  storage-gate serve --tls-cert tls.crt --tls-key tls.key --config gate.yaml";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Address for the webhooks, over HTTPS
    #[arg(long, value_name = "ADDRESS", default_value = "0.0.0.0:10250")]
    listen: SocketAddr,

    /// Address for /livez, /readyz and /metrics, over HTTP
    #[arg(long, value_name = "ADDRESS", default_value = "0.0.0.0:8080")]
    health_listen: SocketAddr,

    /// Namespace of the certificate Secret
    #[arg(long, value_name = "NS", default_value = "storage-gate", value_parser = namespace)]
    namespace: String,

    /// Name of the two webhook configurations. The Secret is NAME-certs
    #[arg(long, default_value = "storage-gate", value_parser = name)]
    name: String,

    /// Serve this certificate instead of one from the server's own CA. The file is reloaded when it changes
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// The private key of --tls-cert
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,

    /// Lifetime of the certificates that the server issues itself. Its CA lives ten times as long
    #[arg(long, value_name = "DURATION", default_value = "90d", value_parser = duration::<2, { 3650 * DAY }>)]
    certificate_lifetime: Duration,

    /// How long to make Helm and other Go clients retry a PVC without a StorageClass while there is no default class. 0
    /// denies the PVC at once [default: 5m while the cluster is under an hour old, then 60s]
    #[arg(long, value_name = "DURATION", value_parser = duration::<0, DAY>)]
    hold: Option<Duration>,

    /// The StorageClass to set on PVCs that name none, while the cluster has no default class
    #[arg(long, value_name = "NAME", value_parser = name)]
    expected_class: Option<String>,

    /// Keep the PV of a deleted PVC for this long, so that `restore` can bring it back. 0 keeps nothing
    #[arg(long, value_name = "DURATION", value_parser = KeepPolicy::parse_period)]
    keep_deleted: Option<i64>,

    /// The maximum total size of the kept PVs of one namespace, such as 500Gi [default: no limit]
    #[arg(long, value_name = "SIZE", requires = "keep_deleted", value_parser = size_with_unit)]
    keep_deleted_max_size: Option<Size>,

    /// Configuration file, which sets the mode, each rule's action and extra drivers
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// How long to keep serving after SIGTERM. During this time /readyz reports not ready
    #[arg(long, value_name = "DURATION", default_value = "5s", value_parser = duration::<0, DAY>)]
    shutdown_delay: Duration,

    /// Format of the log on standard error. RUST_LOG sets its level
    #[arg(long, value_name = "FORMAT", default_value = "json")]
    log_format: LogFormat,

    #[command(flatten)]
    connection: Connection,
}

/// A bare number would be bytes, and then nothing would be kept.
fn size_with_unit(text: &str) -> Result<Size, &'static str> {
    let size = Some(Size::new(text)).filter(|size| size.bytes().is_some_and(|bytes| bytes > 0));
    size.filter(|_| text.ends_with(['i', 'M', 'G', 'T', 'P'])).ok_or("write a size with a unit, such as 500Gi or 2Ti")
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let options = Options {
        listen: args.listen,
        health_listen: args.health_listen,
        certificates: match args.tls_cert.zip(args.tls_key) {
            Some((certificate, key)) => CertificateSource::Files { certificate, key },
            None => CertificateSource::Managed {
                namespace: args.namespace,
                name: args.name,
                lifetime: args.certificate_lifetime,
            },
        },
        shutdown_delay: args.shutdown_delay,
        keep_deleted: (args.keep_deleted.filter(|seconds| *seconds > 0))
            .map(|period_seconds| KeepPolicy { period_seconds, max_size: args.keep_deleted_max_size }),
        settings: Settings {
            config: super::load_config(args.config.as_deref())?,
            hold: args.hold,
            expected_class: args.expected_class,
        },
    };
    process::run(args.log_format, |shutdown| serve::run(options, args.connection, shutdown))?;
    Ok(ExitCode::SUCCESS)
}
