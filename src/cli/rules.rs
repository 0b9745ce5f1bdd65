//! `storage-gate rules`.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::builder::styling::{AnsiColor, Style};

use crate::model::program;
use crate::output;
use crate::rules::{self, Example, Rule};

const WIDTH: usize = 100;
const BOLD: Style = Style::new().bold();

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  storage-gate rules\n  storage-gate rules misplaced-field")]
pub struct Args {
    /// The rule to explain, with a bad and a good example
    rule: Option<String>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let rule = args.rule.as_deref().map(rules::find).transpose().map_err(anyhow::Error::msg)?;
    output::to_stdout(|out| match rule {
        Some(rule) => explain(rule, out),
        None => list(out),
    })?;
    Ok(ExitCode::SUCCESS)
}

fn list(out: &mut dyn Write) -> io::Result<()> {
    let width = rules::all().map(|rule| rule.id.len()).max().unwrap_or_default();
    for family in rules::FAMILIES {
        writeln!(out, "{BOLD}{}{BOLD:#}", family.title)?;
        for rule in family.rules() {
            writeln!(out, "  {:width$}  {:12}  {}", rule.id, rule.severities, rule.summary)?;
        }
        writeln!(out)?;
    }
    writeln!(out, "`{}` explains a rule.", program::command("rules RULE"))
}

fn explain(rule: &Rule, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#} ({}): {}\n", rule.id, rule.severities, rule.summary)?;
    writeln!(out, "{}\n", wrapped(rule.explanation))?;
    if let Some(what) = rule.fixable() {
        writeln!(out, "{}\n", wrapped(&format!("`check --fix` fixes it: {what}.")))?;
    }
    if !rule.example.is_none() {
        show_example(&rule.example, out)?;
    }
    writeln!(out, "To skip this rule, annotate an object or a namespace with storage-gate.dev/ignore={}", rule.id)
}

fn show_example(example: &Example, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{BOLD}Example{BOLD:#}, from bad (-) to good (+):\n")?;
    for line in program::examples(&example.diff()).lines() {
        let style = match line.chars().next() {
            Some('-') => AnsiColor::Red.on_default(),
            Some('+') => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        writeln!(out, "  {style}{line}{style:#}")?;
    }
    writeln!(out)
}

fn wrapped(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines.join("\n")
}
