//! `storage-gate doctor`: flags, and the exit code.

use std::process::ExitCode;

use super::values::{Format, Named, namespace};
use crate::action::{Consent, Executor};
use crate::cluster::{Connection, block_on};
use crate::doctor::{self, Rights, output};
use crate::model::Version;
use crate::output::to_stdout;
use crate::prelude::*;

const EXAMPLES: &str = "\
Exit code: 0 if nothing is stuck, 1 if something is stuck or the upgrade to --kube-version would break something,
2 if nothing in the cluster could be read.
With --fix: 0 if every error was repaired, 1 if not, and also 2 if there is no terminal to ask on and no --yes.

Examples:
  storage-gate doctor
  storage-gate doctor -n shop --context production
  storage-gate doctor pod/db-0 -n shop
  storage-gate doctor node/worker-3
  storage-gate doctor --brief --kube-version 1.36
  storage-gate doctor --fix -n shop
  storage-gate doctor storageclass/gp2 --fix --dry-run
  storage-gate doctor --format json | jq -r '.findings[].commands[]'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Report on this pod, PVC, workload, release or node only. With --fix, repair only this object
    #[arg(value_name = "KIND/NAME", value_parser = examinable)]
    object: Option<Named>,

    /// Print one line for each cause
    #[arg(long, conflicts_with_all = ["format", "fix"])]
    brief: bool,

    /// Also report what an upgrade to this version of Kubernetes would break
    #[arg(long, value_name = "VERSION", conflicts_with = "fix")]
    kube_version: Option<Version>,

    /// Run the proposed repairs. Prints the steps of each repair and asks before it changes anything
    #[arg(long, conflicts_with = "format")]
    fix: bool,

    #[command(flatten)]
    consent: Consent,

    /// Report on this namespace only. A cause outside the namespace is still reported
    #[arg(short, long, value_name = "NS", value_parser = namespace)]
    namespace: Option<String>,

    /// Report on all namespaces, which is the default
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    all_namespaces: bool,

    /// How to print the report
    #[arg(short = 'o', long, default_value = "text")]
    format: Format,

    /// Configuration file, which sets the mode, each rule's action and extra drivers
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    #[command(flatten)]
    connection: Connection,
}

fn examinable(text: &str) -> Result<Named, String> {
    use Kind::*;
    let storage = [PersistentVolumeClaim, PersistentVolume, StorageClass, VolumeSnapshot, VolumeSnapshotClass];
    let others = [HelmRecord, HelmRelease, Kustomization, Application, Node, Namespace];
    Named::parse(text, &[&Kind::WORKLOADS[..], &storage, &others].concat())
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    anyhow::ensure!(
        args.fix || !(args.consent.yes || args.consent.dry_run),
        "--yes and --dry-run take effect only with --fix"
    );
    args.connection.repeat_in_commands();
    let config = super::load_config(args.config.as_deref())?;
    block_on(examine(args, &config))
}

async fn examine(args: Args, config: &Config) -> anyhow::Result<ExitCode> {
    let reader = args.connection.connect().await?;
    let named =
        args.object.map(|named| named.within(args.namespace.as_deref().unwrap_or(reader.client.default_namespace())));
    let namespace = args.namespace.or(named.as_ref().map(|id| id.namespace.clone()).filter(|own| !own.is_empty()));
    // With --fix the object need not exist, as a repair can create it.
    let (focus, namespace) = match named.clone().filter(|_| !args.fix) {
        Some(id) if id.kind == Kind::Namespace => (None, Some(id.name)),
        focus => (focus, namespace),
    };
    let named = named.filter(|_| args.fix);
    let executor = args.fix.then(|| Executor::new(reader.clone(), args.consent)).transpose()?;
    // A class has no namespace, and is repaired for the PVCs of any.
    let is_wanted = |id: &ObjectRef| match (&named, &namespace) {
        (Some(named), _) => id == named,
        (None, only) => id.namespace.is_empty() || only.as_ref().is_none_or(|only| *only == id.namespace),
    };
    let resumed = match &executor {
        Some(executor) => executor.resume(is_wanted).await?.exit_code(),
        None => 0,
    };
    if resumed != 0 {
        return Ok(resumed.into());
    }
    let facts = doctor::gather(&reader, namespace, focus, Rights::User).await?;
    let mut diagnosis = doctor::diagnose(&facts, config, crate::clock::now());
    if let Some(version) = args.kube_version {
        ensure!(
            version >= facts.version,
            "the cluster has Kubernetes {}, so {version} is not an upgrade",
            facts.version
        );
        diagnosis.upgrade = Some(doctor::diagnose_upgrade(&facts, config, crate::clock::now(), version));
    }
    named.iter().for_each(|named| diagnosis.narrow_to(named));
    to_stdout(|out| match args.format {
        Format::Text if named.is_some() => output::write_problems(&diagnosis, out),
        Format::Text if args.brief => output::write_brief(&diagnosis, out),
        Format::Text => output::write_text(&diagnosis, out),
        Format::Json => output::write_json(&diagnosis, out),
    })?;
    Ok(ExitCode::from(match &executor {
        Some(executor) => doctor::fix(&diagnosis, &facts, named.as_ref(), executor).await.exit_code(),
        None => u8::from(diagnosis.has_errors()),
    }))
}
