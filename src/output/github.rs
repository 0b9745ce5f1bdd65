//! Workflow commands, which GitHub Actions shows on the lines of a pull request.

use std::io::{self, Write};

use super::report::{Report, in_full};
use crate::model::Severity;
use crate::model::text::printable;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for finding in &report.findings {
        let level = if finding.severity == Severity::Deny { "error" } else { "warning" };
        let (file, line, column) = finding.location.as_ref().map_or(("", 1, 1), |at| (&at.file, at.line, at.column));
        let (file, message) = (property(file), data(&in_full(finding)));
        writeln!(out, "::{level} file={file},line={line},col={column},title={}::{message}", finding.rule.id)?;
    }
    for failure in &report.failures {
        let at = failure.position.map(|at| format!(",line={},col={}", at.line, at.column)).unwrap_or_default();
        writeln!(out, "::error file={}{at},title=unreadable::{}", property(&failure.file), data(&failure.cause))?;
    }
    Ok(())
}

fn data(text: &str) -> String {
    text.replace('%', "%25").split('\n').map(printable).collect::<Vec<_>>().join("%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
