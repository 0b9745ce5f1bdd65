//! `storage-gate check`.

use std::process::ExitCode;

use anyhow::Context;

use super::input_args::InputArgs;
use crate::check::{self, Fixed};
use crate::model::text::counted;
use crate::output::{self, Format};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How to print the findings
    #[arg(short = 'o', long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,

    /// Edit the files in place to fix findings that have only one possible fix, then check the edited files
    #[arg(long)]
    fix: bool,

    #[command(flatten)]
    input: InputArgs,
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

Exit status: 0 if nothing is denied, 1 if something is denied,
2 if some input could not be checked or the input has no objects.";

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (options, config) = args.input.options()?;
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
            report.notes.push(format!("--fix would fix {}.", counted(fixable, "finding")));
        }
        report
    };
    report.print(args.format).context("cannot write the report")?;
    Ok(report.exit_code().max(u8::from(args.strict && !report.findings.is_empty())).into())
}
