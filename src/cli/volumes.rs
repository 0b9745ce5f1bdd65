//! `storage-gate volumes`.

use std::process::ExitCode;

use super::values::{Format, namespace};
use crate::cluster::{Connection, block_on};
use crate::output::to_stdout;
use crate::volumes;

const EXAMPLES: &str = "\
Examples:
  storage-gate volumes
  storage-gate volumes --unused -n shop
  storage-gate volumes -o json | jq .totals";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// List only the disks that no pod uses
    #[arg(long)]
    unused: bool,

    /// List this namespace only
    #[arg(short, long, value_name = "NS", value_parser = namespace)]
    namespace: Option<String>,

    /// List all namespaces, which is the default
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    all_namespaces: bool,

    /// How to print the list
    #[arg(short = 'o', long, default_value = "text")]
    format: Format,

    #[command(flatten)]
    connection: Connection,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let namespace = args.namespace.unwrap_or_default();
    let stock = block_on(async { volumes::gather(&args.connection.connect().await?, &namespace).await })?;
    stock.inventory(crate::clock::now()).with_rows(&namespace, |mut rows| {
        rows.retain(|row| !args.unused || row.state.is_unused());
        to_stdout(|out| match args.format {
            Format::Text => volumes::write_table(&rows, namespace.is_empty(), &stock.not_checked, out),
            Format::Json => volumes::write_json(&rows, &stock.not_checked, out),
        })
    })?;
    Ok(ExitCode::SUCCESS)
}
