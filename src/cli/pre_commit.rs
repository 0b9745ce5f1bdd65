//! The entry of .pre-commit-hooks.yaml.
//!
//! `check` on a commit's files would fail on one that has no manifest, and miss the classes and bases in the files
//! around them. So this checks the whole repository, and reports on the commit's files.

use std::fs;
use std::process::ExitCode;

use super::build_args::BuildArgs;
use crate::check::source::Exclude;
use crate::check::{self, Mode, Options};
use crate::model::Version;
use crate::output::Format;
use crate::prelude::*;

#[derive(clap::Args)]
pub struct Args {
    /// The files to report on
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// A path to check, such as the entry folder for --flux. May be repeated [default: ., but none with -k or --chart]
    #[arg(long, value_name = "DIR")]
    path: Vec<PathBuf>,

    #[command(flatten)]
    build: BuildArgs,

    /// Do not read the files and folders that match. May be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Exclude>,

    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,

    /// The Kubernetes version to check against
    #[arg(long, value_name = "VERSION")]
    kube_version: Option<Version>,

    /// Configuration file, which sets each rule's action and extra drivers
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let is_whole = args.path.is_empty() && !args.build.is_self_contained();
    let paths = if is_whole { vec![".".into()] } else { args.path };
    let options = Options { exclude: args.exclude, version: args.kube_version, ..args.build.options(paths)? };
    let (mut report, _) = check::run(&options, &super::load_config(args.config.as_deref())?)?;
    // A build shows the effect of a change in any of its files, and a failed build must not look clean.
    if options.mode == Mode::Plain {
        // By their real paths, as a file may have been reached through a link.
        let committed: HashSet<_> = args.files.iter().flat_map(fs::canonicalize).collect();
        let is_committed = |file: &str| fs::canonicalize(file).is_ok_and(|file| committed.contains(&file));
        report.findings.retain(|finding| finding.location.as_ref().is_some_and(|at| is_committed(&at.file)));
        report.failures.retain(|failure| is_committed(&failure.file));
        report.notes.retain(|_| options.pull);
    }
    report.exempted.clear();
    if !(report.findings.is_empty() && report.failures.is_empty() && report.notes.is_empty()) {
        report.print(Format::Text).context("cannot write the report")?;
    }
    Ok(report.exit_code().max(u8::from(args.strict && !report.findings.is_empty())).into())
}
