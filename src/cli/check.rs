//! `storage-gate check`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use super::build_args::BuildArgs;
use crate::check::source::Exclude;
use crate::check::{self, Fixed, Options};
use crate::cluster::Connection;
use crate::model::Version;
use crate::model::text::counted;
use crate::output::{self, Format};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// YAML or JSON files, folders to search for them, or - for standard input
    #[arg(value_name = "FILE|DIR|-")]
    paths: Vec<PathBuf>,

    /// How to print the findings
    #[arg(short = 'o', long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Leave out the files and folders that match, such as 'archive' or '**/tests'. May be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Exclude>,

    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,

    /// Make the edits that have one right answer, in place, then report on the mended files
    #[arg(long)]
    fix: bool,

    /// Lay the input over the live cluster, which is only read
    #[arg(long, conflicts_with = "whole_cluster")]
    cluster: bool,

    /// Lay the input over these objects, which are taken to be the whole cluster: manifests, or a dump by kubectl
    #[arg(long, value_name = "FILE|DIR")]
    stored: Vec<PathBuf>,

    #[command(flatten)]
    build: BuildArgs,

    /// The Kubernetes version to judge by [default: the cluster's with --cluster, else 1.34]
    #[arg(long, value_name = "VERSION")]
    kube_version: Option<Version>,

    /// The configuration file: rule actions and drivers
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    #[command(flatten)]
    connection: Connection,
}

const EXAMPLES: &str = "\
Examples:
  storage-gate check clusters/ apps/
  storage-gate check --fix apps/
  storage-gate check --chart ./chart -f production.yaml -n shop
  storage-gate check -k overlays/production
  storage-gate check --flux clusters/production --pull
  storage-gate check --argocd . --pull
  helmfile template | storage-gate check --whole-cluster -
  storage-gate check --cluster --context staging -n shop claim.yaml
  storage-gate check --stored deployed/ proposed/
  storage-gate check --chart podinfo-6.9.0.tgz release.yaml
  storage-gate check --format sarif . > storage-gate.sarif

Exit status: 0 if nothing is denied, 1 if something is, 2 if any input could not be checked or there is no object.";

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    if args.paths.is_empty() && !args.build.names_input() {
        anyhow::ensure!(!std::io::stdin().is_terminal(), "name a file or a folder, or - for standard input");
        args.paths.push("-".into());
    }
    let names_cluster = args.connection.kubeconfig.is_some() || args.connection.context.is_some();
    anyhow::ensure!(args.cluster || !names_cluster, "--kubeconfig and --context take effect only with --cluster");
    let names_stdin = |paths: &[PathBuf]| paths.iter().any(|path| path.as_os_str() == "-");
    if !args.stored.is_empty() {
        anyhow::ensure!(!args.cluster, "--stored and --cluster each give the stored objects: use one of them");
        anyhow::ensure!(
            !args.build.whole_cluster,
            "--stored and the input are the whole cluster already: leave out --whole-cluster"
        );
        anyhow::ensure!(
            !(names_stdin(&args.stored) && names_stdin(&args.paths)),
            "--stored and the input cannot both be standard input"
        );
    }
    args.connection.repeat_in_commands();
    let config = super::load_config(args.config.as_deref())?;
    let options = Options {
        exclude: args.exclude,
        cluster: args.cluster.then_some(args.connection),
        stored: args.stored,
        version: args.kube_version,
        ..args.build.options(args.paths)?
    };
    let report = if args.fix {
        let mut fixed = Fixed::default();
        let report = check::run_with_fixes(&options, &config, &mut fixed);
        match args.format {
            Format::Text => output::to_stdout(|out| fixed.write_diff(out)).context("cannot write the changes")?,
            // Standard output is for a program.
            _ => drop(fixed.write_diff(&mut anstream::stderr())),
        }
        report?
    } else {
        let (mut report, fixable) = check::run(&options, &config)?;
        if fixable > 0 && args.format == Format::Text {
            report.notes.push(format!("--fix would mend {}.", counted(fixable, "finding")));
        }
        report
    };
    report.print(args.format).context("cannot write the report")?;
    Ok(report.exit_code().max(u8::from(args.strict && !report.findings.is_empty())).into())
}
