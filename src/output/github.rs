//! Workflow commands, which GitHub Actions shows on the lines of a pull request.

use std::io::{self, Write};

use super::report::{Report, in_full};
use crate::model::Severity;
use crate::model::text::printable;
use crate::rules::Location;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for finding in &report.findings {
        annotate(
            finding.severity == Severity::Deny,
            finding.location.as_deref(),
            finding.rule.id,
            &in_full(finding),
            out,
        )?;
    }
    for failure in &report.failures {
        let at = failure.position.map(|at| format!(",line={},col={}", at.line, at.column)).unwrap_or_default();
        writeln!(out, "::error file={}{at},title=unreadable::{}", property(&failure.file), data(&failure.cause))?;
    }
    Ok(())
}

pub fn annotate(
    is_error: bool,
    at: Option<&Location>,
    title: &str,
    message: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let place = at.map(|at| format!("file={},line={},col={},", property(&at.file), at.line, at.column));
    let level = if is_error { "error" } else { "warning" };
    writeln!(out, "::{level} {}title={title}::{}", place.unwrap_or_default(), data(message))
}

/// Writes text to the log so that the runner reads no line as a command. A command starts with `::`, or contains `##[`.
pub fn write_inert(text: &str, out: &mut dyn Write) -> io::Result<()> {
    text.lines().try_for_each(|line| writeln!(out, "| {}", line.replace("##[", "## [")))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").split('\n').map(printable).collect::<Vec<_>>().join("%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
