//! Findings as `check` and `doctor` print them.

pub mod github;
mod json;
mod report;
mod sarif;
mod text;

use std::io::{self, BufWriter, Write};

use serde::Serialize;

pub use json::JsonFinding;
pub use report::{Failure, Report, WOULD_DENY};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Like a compiler's: the source line, a caret and the fix
    Text,
    Json,
    /// SARIF 2.1, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

impl Report {
    pub fn write_findings(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => text::write_findings(self, out),
            Format::Json => write_json(self, out),
            Format::Sarif => sarif::write(self, out),
            Format::Github => github::write(self, out),
        }
    }

    /// Findings go to standard output and failures to standard error, as does the closing count unless the
    /// output is for people.
    pub fn print(&self, format: Format) -> io::Result<()> {
        to_stdout(|out| self.write_findings(format, out))?;
        self.print_failures()?;
        match format {
            Format::Text => to_stdout(|out| text::write_summary(self, out)),
            _ => unless_closed(text::write_summary(self, &mut anstream::stderr())),
        }
    }

    pub fn print_failures(&self) -> io::Result<()> {
        unless_closed(text::write_failures(self, &mut anstream::stderr()))
    }
}

fn write_json(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Output<'a> {
        findings: Vec<JsonFinding<'a>>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        exempted: Vec<JsonFinding<'a>>,
    }
    let [findings, exempted] =
        [&report.findings, &report.exempted].map(|all| all.iter().map(JsonFinding::new).collect());
    serde_json::to_writer_pretty(&mut *out, &Output { findings, exempted })?;
    writeln!(out)
}

/// Writes to a buffered standard output that keeps colour only on a terminal.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, anstream::stdout().lock());
    unless_closed(write(&mut out).and_then(|()| out.flush()))
}

/// It is not an error if the reader stops early, as `head` does.
fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
