//! Output for people.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::report::{Report, WOULD_DENY};
use crate::model::Severity;
use crate::model::text::{counted, printable};
use crate::rules::{Finding, Location};

/// Wide enough that the renderer never cuts an excerpt, which is already short.
const RENDERER: Renderer = Renderer::styled().term_width(2000);

pub fn write_findings(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    report.findings.iter().try_for_each(|finding| writeln!(out, "{}\n", RENDERER.render(&[group(finding)])))
}

fn group(finding: &Finding) -> Group<'_> {
    let level = if finding.severity == Severity::Deny { Level::ERROR } else { Level::WARNING };
    let title = format!("{}: {}", finding.subject_name(), printable(&finding.message));
    let mut group = Group::with_title(level.primary_title(title).id(finding.rule.id));
    if let Some(Location { file, line, column, excerpt, marked }) = finding.location.as_deref() {
        let mark = AnnotationKind::Primary.span(marked.clone()).label(finding.path.to_string());
        let snippet = Snippet::source(excerpt).line_start(*line).annotation(mark);
        // The renderer counts columns in the excerpt, which is wrong where the start of the line is left out.
        group = if excerpt.get(..marked.start).is_some_and(|start| start.chars().count() + 1 == *column) {
            group.element(snippet.path(printable(file)))
        } else {
            group.element(Origin::path(printable(file)).line(*line).char_column(*column)).element(snippet)
        };
    }
    let fix = finding.fix.to_string();
    let fix: Vec<_> = fix.lines().map(printable).collect();
    let trial = finding.would_deny.then(|| Level::NOTE.no_name().message(WOULD_DENY));
    group.element(Level::HELP.with_name("fix").message(fix.join("\n"))).elements(trial)
}

pub fn write_failures(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    report.failures.iter().try_for_each(|failure| {
        let at = failure.position.map(|at| format!(":{}:{}", at.line, at.column)).unwrap_or_default();
        let title = format!("{}{at}: {}", printable(&failure.file), printable(&failure.cause));
        writeln!(out, "{}", RENDERER.render(&[Group::with_title(Level::ERROR.primary_title(title))]))
    })
}

pub fn write_summary(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for finding in &report.exempted {
        let Some(exemption) = &finding.exemption else { continue };
        let place = finding.location.as_ref().map(|at| format!(" at {}:{}", printable(&at.file), at.line));
        writeln!(
            out,
            "exempt[{}]: {}{}, {exemption}",
            finding.rule.id,
            finding.subject_name(),
            place.unwrap_or_default()
        )?;
    }
    for note in &report.notes {
        writeln!(out, "{}", printable(note))?;
    }
    write!(
        out,
        "Checked {} in {}: {}, {}.",
        counted(report.objects, "object"),
        counted(report.files, "file"),
        counted(report.count(Severity::Deny), "error"),
        counted(report.count(Severity::Warn), "warning"),
    )?;
    match report.failures.len() {
        0 => writeln!(out),
        failed => writeln!(out, " {} could not be checked.", counted(failed, "input")),
    }
}
