//! `storage-gate plan`.

use std::fs::OpenOptions;
use std::process::ExitCode;

use super::input_args::InputArgs;
use super::values::name;
use crate::plan::{self, Format, Since};
use crate::prelude::*;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("since").required(true).args(["base", "from", "release"]))]
pub struct Args {
    /// Compare the input with the same paths at the merge base of this git revision and HEAD
    #[arg(long, value_name = "REV")]
    base: Option<String>,

    /// Compare the input with these earlier manifests
    #[arg(long, value_name = "FILE|DIR")]
    from: Option<PathBuf>,

    /// Compare the input with this deployed Helm release. Implies --cluster
    #[arg(long, value_name = "NAME", value_parser = name, conflicts_with_all = ["stored", "whole_cluster"])]
    release: Option<String>,

    /// Accept the change to this PVC, so that its row does not fail the plan. May be repeated
    #[arg(long, value_name = "NS/NAME")]
    accept: Vec<String>,

    /// How to print the plan
    #[arg(short = 'o', long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Also append the plan to this file, as Markdown
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,

    /// Exit with 1 on warnings too, such as the PVCs of an app that is removed
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    input: InputArgs,
}

const EXAMPLES: &str = "\
Examples:
  storage-gate plan --base origin/main --flux clusters/production --pull
  storage-gate plan --base origin/main --argocd . --pull
  storage-gate plan --base origin/main -k overlays/production
  storage-gate plan --release wiki -n shop --chart ./chart -f production.yaml
  storage-gate plan --from deployed/ proposed/ --cluster
  storage-gate plan --base origin/main apps/ --accept shop/cache

Exit status: 0 if the change is safe, 1 if a PVC's row fails or the change adds an error,
2 if the plan could not be worked out.";

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    let since = args.base.map(Since::Base).or(args.from.map(Since::From)).or(args.release.map(Since::Release));
    let since = since.context("give --base, --from or --release")?;
    args.input.cluster |= matches!(since, Since::Release(_));
    if matches!(since, Since::Base(_)) && args.input.paths.is_empty() && !args.input.build.names_input() {
        args.input.paths.push(".".into());
    }
    let (options, config) = args.input.options()?;
    let plan = plan::run(&since, options, &args.accept, args.strict, &config)?;
    plan.print(args.format).context("cannot write the plan")?;
    if let Some(file) = args.summary {
        let written =
            OpenOptions::new().create(true).append(true).open(&file).and_then(|mut it| plan.write_markdown(&mut it));
        written.with_context(|| format!("cannot write {}", file.display()))?;
    }
    Ok(plan.exit_code().into())
}
