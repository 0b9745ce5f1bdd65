//! A plan for people.

use std::io::{self, Write};

use anstream::adapter::strip_str;

use crate::model::text::printable;
use crate::output::{self, github};
use crate::plan::Plan;
use crate::plan::row::Verdict;

const INDENT: &str = "          ";

pub fn write(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    let width = plan.rows.iter().map(|row| row.name().chars().count()).max().unwrap_or_default().min(60);
    let mut shared = 0;
    for (row, fix) in plan.fixes() {
        let (label, name, outcome) = (plan.label(row), row.name(), row.outcome.name());
        let colour = if plan.fails(row) {
            "1;31"
        } else if row.verdict == Verdict::Warns {
            "1;33"
        } else {
            "32"
        };
        let start =
            format!("\x1b[{colour}m{label:<9} {outcome:<8}\x1b[0m {:<width$}  {:<6}", printable(&name), row.size);
        if row.verdict == Verdict::Passes {
            writeln!(out, "{start}  {}", printable(&row.in_full()))?;
            continue;
        }
        let protection = row.protected_by.map(|it| format!("protection: {it}  ")).unwrap_or_default();
        writeln!(
            out,
            "{}",
            format!("{start}  {protection}{}", printable(&row.place().unwrap_or_default())).trim_end()
        )?;
        writeln!(out, "{INDENT}{}", printable(&row.in_full()))?;
        shared += usize::from(row.fix.is_some() && row.verdict != Verdict::Accepted);
        if let Some(fix) = fix {
            let lead = if shared > 1 { format!("Fix for these {shared}") } else { "Fix".into() };
            writeln!(out, "{INDENT}{lead}: {}", printable(fix))?;
            shared = 0;
        }
        if shared == 0 {
            writeln!(out)?;
        }
    }
    if plan.rows.last().is_some_and(|row| row.verdict == Verdict::Passes) {
        writeln!(out)?;
    }
    plan.report.write_findings(output::Format::Text, out)?;
    plan.report.notes.iter().try_for_each(|note| writeln!(out, "{}", printable(note)))?;
    if let Some((flag, trailer)) = plan.ways_to_accept() {
        let trailer = trailer.map(|line| format!(", or put the line \"{}\" in a commit message", printable(&line)));
        writeln!(out, "To accept a row, add {flag}{}.", trailer.unwrap_or_default())?;
    }
    writeln!(out, "{}", plan.summary())
}

pub fn write_for_github(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    for row in plan.rows.iter().filter(|row| row.verdict < Verdict::Accepted) {
        let at = row.location.as_ref().filter(|it| !(row.is_located_before() || it.file.starts_with('<')));
        let message = format!("PVC {}: {}\n{}", row.name(), row.in_full(), row.fix.as_deref().unwrap_or_default());
        github::annotate(plan.fails(row), at, row.outcome.name(), message.trim_end(), out)?;
    }
    plan.report.write_findings(output::Format::Github, out)?;
    let mut text = Vec::new();
    write(plan, &mut text)?;
    github::write_inert(&strip_str(&String::from_utf8_lossy(&text)).to_string(), out)
}
