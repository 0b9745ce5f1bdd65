//! The command line.

mod audit;
mod build_args;
mod check;
mod doctor;
mod grow;
mod input_args;
mod plan;
mod pre_commit;
mod restore;
mod rules;
mod serve;
mod values;
mod volumes;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::model::program;
use crate::prelude::*;

/// Catches PVCs that would hang in Pending: at admission, in CI and on a live cluster
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  helm template shop ./chart | storage-gate check -
  storage-gate check --cluster clusters/production
  storage-gate plan --base origin/main --flux clusters/production
  storage-gate doctor -n shop
  storage-gate grow statefulset/db 40Gi -n shop
  storage-gate restore -n shop
  storage-gate rules no-default-class";

#[derive(Subcommand)]
enum Command {
    /// Run the admission webhook
    Serve(Box<serve::Args>),
    /// Check manifests for storage problems before you apply them
    Check(check::Args),
    /// Show what a change does to each PVC and its data, before you merge or upgrade
    Plan(plan::Args),
    /// List the rules, or explain one
    Rules(rules::Args),
    /// Explain why storage is stuck in a cluster, and how to fix it
    Doctor(doctor::Args),
    /// Give a PVC, or the PVCs of a StatefulSet, a larger size
    Grow(grow::Args),
    /// Get back the data of a deleted PVC
    Restore(restore::Args),
    /// List PVCs and PVs, what uses each, and what deleting it would do
    Volumes(volumes::Args),
    /// Run doctor at an interval, and publish its findings as Events, metrics and reports
    Audit(audit::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(storage-gate completions bash)")]
    Completions { shell: clap_complete::Shell },
    /// Check the repository in the current folder, and report on these files
    #[command(hide = true)]
    PreCommit(pre_commit::Args),
}

/// Exits with 2 whenever the command could not run.
pub fn main() -> ExitCode {
    program::started_as(std::env::args_os().next().unwrap_or_default().as_ref());
    let cli = Cli::from_arg_matches(&command_line().get_matches()).unwrap_or_else(|error| error.exit());
    let result = match cli.command {
        Command::Serve(args) => serve::run(*args),
        Command::Check(args) => check::run(args),
        Command::Plan(args) => plan::run(args),
        Command::Rules(args) => rules::run(&args),
        Command::Doctor(args) => doctor::run(args),
        Command::Grow(args) => grow::run(args),
        Command::Restore(args) => restore::run(args),
        Command::Volumes(args) => volumes::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Completions { shell } => completions(shell),
        Command::PreCommit(args) => pre_commit::run(args),
    };
    result.unwrap_or_else(|error| {
        let _ = writeln!(std::io::stderr(), "error: {error:#}");
        ExitCode::from(2)
    })
}

/// The command line, with usage lines and examples that use the name we were started as.
fn command_line() -> clap::Command {
    let with_examples = |command: clap::Command| {
        let examples = command.get_after_help().map(|text| program::examples(&text.to_string()).into_owned());
        examples.into_iter().fold(command, clap::Command::after_help)
    };
    match program::running() {
        program::PLUGIN => {
            with_examples(Cli::command()).mut_subcommands(with_examples).bin_name(program::PLUGIN.command)
        }
        _ => Cli::command(),
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    // Generated in memory, as the generator panics on a closed pipe.
    let mut script = Vec::new();
    let name = program::running().file;
    clap_complete::generate(shell, &mut Cli::command(), name, &mut script);
    // For bash it spells a name with a dash in two ways, and then completes no subcommand's flags.
    let script = String::from_utf8(script)?.replace(&name.replace('-', "__subcmd__"), &name.replace('-', "__"));
    std::io::stdout().write_all(script.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// Reads the configuration file, or gives the defaults without one.
fn load_config(file: Option<&Path>) -> anyhow::Result<Config> {
    let Some(file) = file else { return Config::parse("") };
    let text = std::fs::read_to_string(file).map_err(anyhow::Error::from);
    text.and_then(|text| Config::parse(&text)).with_context(|| format!("configuration {}", file.display()))
}
