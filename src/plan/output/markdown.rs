//! A plan for a pull request.

use std::io::{self, Write};

use crate::model::Severity;
use crate::model::text::printable;
use crate::plan::Plan;

/// GitHub takes 1 MiB for a job summary, and 65,536 characters for a comment.
const MAX_ROWS: usize = 100;

pub fn write(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    let verdict = ["passes", "fails", "is incomplete"][usize::from(plan.exit_code())];
    writeln!(out, "## Storage plan: {verdict}\n\n{}", escaped(&plan.summary()))?;
    if !plan.rows.is_empty() {
        writeln!(out, "\n| Result | Outcome | PVC | Size | What happens |\n|---|---|---|--:|---|")?;
    }
    for row in plan.rows.iter().take(MAX_ROWS) {
        let label = if plan.fails(row) { "**fails**" } else { plan.label(row) };
        let fix = row.fix.as_ref().filter(|_| plan.fails(row)).map(|fix| format!("<br>**Fix:** {}", escaped(fix)));
        let place = row.place().map(|place| format!("<br>{}", escaped(&place))).unwrap_or_default();
        let [name, size, message] = [&row.name(), &row.size, &row.in_full()].map(|text| escaped(text));
        writeln!(
            out,
            "| {label} | {} | {name}{place} | {size} | {message}{} |",
            row.outcome.name(),
            fix.unwrap_or_default()
        )?;
    }
    if plan.rows.len() > MAX_ROWS {
        writeln!(out, "\nThe text and JSON formats have the other {} rows.", plan.rows.len() - MAX_ROWS)?;
    }
    let findings = plan.report.findings.iter().map(|it| {
        let level = if it.severity == Severity::Deny { "error" } else { "warning" };
        let place = it.location.as_ref().map(|at| format!(" at {}:{}", at.file, at.line)).unwrap_or_default();
        let words = format!("{}{place}: {} {}", it.subject_name(), it.message, it.fix.as_prose());
        format!("**{level}** `{}`: {}", it.rule.id, escaped(&words))
    });
    let failures = plan
        .report
        .failures
        .iter()
        .map(|it| format!("**not read** {}", escaped(&format!("{}: {}", it.file, it.cause))));
    let accept = plan.ways_to_accept().map(|(flag, trailer)| match trailer {
        Some(line) => format!("To accept a row, put this line in a commit message: {}", escaped(&line)),
        None => format!("To accept a row, add {}", escaped(&flag)),
    });
    let notes = plan.report.notes.iter().map(|note| escaped(note));
    let items: Vec<_> = failures.chain(findings).take(MAX_ROWS).chain(notes).chain(accept).collect();
    items
        .iter()
        .enumerate()
        .try_for_each(|(index, item)| writeln!(out, "{}- {item}", if index == 0 { "\n" } else { "" }))
}

/// Escapes text so that no name can become markup, a link or a mention. Our own backticks are replaced too, because a
/// name may contain backticks.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        match character {
            '`' => escaped.push('\''),
            '@' | '#' => escaped.extend([character, '\u{200b}']),
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '!' => escaped.extend(['\\', character]),
            other => escaped.push(other),
        }
    }
    escaped.replace("://", ":\u{200b}//").replace("www.", "www\u{200b}.")
}
