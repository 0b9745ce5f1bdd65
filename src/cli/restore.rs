//! `storage-gate restore`.

use std::process::ExitCode;

use super::values::{Named, name, namespace};
use crate::action::{Consent, Executor};
use crate::cluster::{Connection, block_on};
use crate::model::Kind;
use crate::restore::{self, Mode, Request};

const EXAMPLES: &str = "\
Exit code: 0 if all steps were done, 1 if not,
2 if the cluster could not be read, or if there is no terminal to ask on and no --yes.

Examples:
  storage-gate restore -n shop
  storage-gate restore pvc/data -n shop --to shop-data
  storage-gate restore pv/pvc-5d0e7c52 --create
  storage-gate restore --discard -A --dry-run";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The deleted PVC, or its PV [default: every PV that can be restored in the namespace]
    #[arg(value_name = "pvc/NAME|pv/NAME", value_parser = restorable)]
    object: Option<Named>,

    /// The PVC's namespace [default: from the named PV, otherwise the context's namespace]
    #[arg(short, long, value_name = "NS", value_parser = namespace)]
    namespace: Option<String>,

    /// Act on the PVs of all namespaces
    #[arg(short = 'A', long, conflicts_with_all = ["namespace", "object"])]
    all_namespaces: bool,

    /// Restore the PV to a PVC with this name instead of the old name
    #[arg(long, value_name = "NAME", value_parser = name, requires = "object", conflicts_with_all = ["keep", "discard"])]
    to: Option<String>,

    /// Also create the PVC. Without this flag, the PV is only reserved for the PVC
    #[arg(long, group = "mode")]
    create: bool,

    /// Keep the PV permanently instead of restoring it
    #[arg(long, group = "mode")]
    keep: bool,

    /// Delete a kept PV and its data now
    #[arg(long, group = "mode")]
    discard: bool,

    #[command(flatten)]
    consent: Consent,

    #[command(flatten)]
    connection: Connection,
}

fn restorable(text: &str) -> Result<Named, String> {
    Named::parse(text, &[Kind::PersistentVolumeClaim, Kind::PersistentVolume])
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.connection.repeat_in_commands();
    let modes = [(args.create, Mode::Create), (args.keep, Mode::Keep), (args.discard, Mode::Discard)];
    let mode = modes.into_iter().find_map(|(is_given, mode)| is_given.then_some(mode)).unwrap_or(Mode::Reserve);
    block_on(async {
        let reader = args.connection.connect().await?;
        let names_volume = args.object.as_ref().is_some_and(|named| named.kind == Kind::PersistentVolume);
        let of_context = (!names_volume && !args.all_namespaces).then(|| reader.client.default_namespace().to_owned());
        let namespace = args.namespace.or(of_context);
        let subject = args.object.map(|named| named.within(namespace.as_deref().unwrap_or_default()));
        let request = Request { subject, namespace, to: args.to, mode };
        Ok(restore::run(&request, &Executor::new(reader, args.consent)?).await?.exit_code().into())
    })
}
