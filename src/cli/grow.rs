//! `storage-gate grow`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use super::values::{DAY, Named, duration, namespace};
use crate::action::{Consent, Executor, Outcome};
use crate::cluster::{Connection, block_on};
use crate::grow::{self, Request};
use crate::model::{Kind, Size};

const EXAMPLES: &str = "\
Exit code: 0 if the disks have grown, 1 if they have not,
2 if the cluster could not be read, or if there is no terminal to ask on and no --yes.

Examples:
  storage-gate grow statefulset/db 40Gi -n shop
  storage-gate grow statefulset/db 10Gi --template wal --dry-run
  storage-gate grow pvc/uploads 100Gi --yes";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The PVC to grow, or the StatefulSet whose PVCs to grow
    #[arg(value_name = "statefulset/NAME|pvc/NAME", value_parser = growable)]
    object: Named,

    /// The new size, such as 40Gi
    #[arg(value_parser = size)]
    size: Size,

    /// The object's namespace [default: the context's namespace]
    #[arg(short, long, value_name = "NS", value_parser = namespace)]
    namespace: Option<String>,

    /// The claim template to grow, if the StatefulSet has several
    #[arg(long, value_name = "NAME")]
    template: Option<String>,

    /// Recreate the StatefulSet with the new size in its claim template even if it has whenDeleted: Delete
    #[arg(long)]
    recreate: bool,

    /// How long to wait for the disks to grow [default: 10m]
    #[arg(long, value_name = "DURATION", value_parser = duration::<1, DAY>)]
    timeout: Option<Duration>,

    /// Configuration file, which sets each rule's action and extra drivers
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    #[command(flatten)]
    consent: Consent,

    #[command(flatten)]
    connection: Connection,
}

fn growable(text: &str) -> Result<Named, String> {
    Named::parse(text, &[Kind::StatefulSet, Kind::PersistentVolumeClaim])
}

/// A binary size is written as the API server stores it.
fn size(text: &str) -> Result<Size, &'static str> {
    let size = Size::new(text.trim());
    match size.bytes().filter(|bytes| *bytes > 0 && !size.is_fractional()) {
        Some(bytes) if text.ends_with('i') => Ok(Size::of_bytes(bytes)),
        Some(_) => Ok(size),
        None => Err("write a whole number of bytes with a unit, such as 40Gi or 500Mi"),
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    anyhow::ensure!(
        args.object.kind == Kind::StatefulSet || (args.template.is_none() && !args.recreate),
        "--template and --recreate apply only to a StatefulSet"
    );
    args.connection.repeat_in_commands();
    let config = super::load_config(args.config.as_deref())?;
    block_on(async {
        let reader = args.connection.connect().await?;
        let subject = args.object.within(args.namespace.as_deref().unwrap_or(reader.client.default_namespace()));
        let request = Request { subject, size: args.size, template: args.template, recreate: args.recreate };
        let mut executor = Executor::new(reader, args.consent)?;
        executor.timeout = args.timeout.unwrap_or(executor.timeout);
        let outcome = match executor.resume(|id| *id == request.subject).await? {
            Outcome::Done => executor.run(async || grow::plan(&request, &config, &executor.objects).await).await,
            stopped => stopped,
        };
        Ok(outcome.exit_code().into())
    })
}
