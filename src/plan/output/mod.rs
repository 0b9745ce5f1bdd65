//! A plan in each format.

mod json;
mod markdown;
mod text;

use std::io::{self, Write};

use super::Plan;
use super::row::{Outcome, Row, Verdict};
use crate::model::Severity;
use crate::model::text::{counted, shell};
use crate::output;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For people, with the worst rows first
    Text,
    Json,
    /// For a pull request
    Markdown,
    /// The text, and annotations for GitHub Actions
    Github,
}

impl Plan {
    /// What could not be read goes to standard error.
    pub fn print(&self, format: Format) -> io::Result<()> {
        output::to_stdout(|out| match format {
            Format::Text => text::write(self, out),
            Format::Json => json::write(self, out),
            Format::Markdown => self.write_markdown(out),
            Format::Github => text::write_for_github(self, out),
        })?;
        self.report.print_failures()
    }

    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        markdown::write(self, out)
    }

    fn label(&self, row: &Row) -> &'static str {
        match row.verdict {
            Verdict::Accepted => "accepted",
            _ if self.fails(row) => "FAILS",
            Verdict::Warns => "warning",
            _ => "ok",
        }
    }

    /// The closing count, as one or two sentences.
    fn summary(&self) -> String {
        let count = |outcome| self.rows.iter().filter(|row| row.outcome == outcome).count();
        let counts =
            Outcome::ALL.into_iter().filter(|it| count(*it) > 0).map(|it| format!("{} {}", count(it), it.participle()));
        let what = match self.rows.len() {
            0 => "no PVC changes".into(),
            all => format!("{} ({})", counted(all, "PVC"), Vec::from_iter(counts).join(", ")),
        };
        let errors = self.report.findings.iter().filter(|it| it.severity == Severity::Deny).count();
        let failing = self.rows.iter().filter(|row| self.fails(row)).count();
        let more = [
            (failing, "failing row"),
            (errors, "new error"),
            (self.report.findings.len() - errors, "new warning"),
            (self.report.failures.len(), "unreadable input"),
        ];
        let more =
            more.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| format!(", {}", counted(count, noun)));
        let rest = if self.is_partial { " Part of the change was not planned. See the notes." } else { "" };
        format!("Compared with {}: {what}{}.{rest}", self.earlier, more.collect::<String>())
    }

    /// The flag and the trailer that accept the first failing row.
    fn ways_to_accept(&self) -> Option<(String, Option<String>)> {
        let name = self.rows.iter().find(|row| self.fails(row))?.name();
        Some((
            format!("--accept {}", shell(&name)),
            self.takes_trailers.then(|| format!("Storage-Gate-Accept: {name}")),
        ))
    }

    /// Each row with its fix, unless the next row has the same fix. An accepted row needs no fix.
    fn fixes(&self) -> impl Iterator<Item = (&Row, Option<&str>)> {
        let shown = |row: &'_ Row| row.fix.is_some() && row.verdict < Verdict::Accepted;
        self.rows.iter().enumerate().map(move |(index, row)| {
            let is_repeated = self.rows.get(index + 1).is_some_and(|next| shown(next) && next.fix == row.fix);
            (row, row.fix.as_deref().filter(|_| shown(row) && !is_repeated))
        })
    }
}

impl Row {
    /// `apps/pvc.yaml:4`, with a hint if the line is in the files before the change.
    fn place(&self) -> Option<String> {
        let at = self.location.as_ref().filter(|at| !at.file.starts_with('<'))?;
        Some(format!("{}:{}{}", at.file, at.line, if self.is_located_before() { " (before)" } else { "" }))
    }

    fn in_full(&self) -> String {
        let clusters = crate::model::text::listed(self.clusters.iter().map(String::as_str));
        if clusters.is_empty() { self.message.clone() } else { format!("{} Cluster: {clusters}.", self.message) }
    }
}
