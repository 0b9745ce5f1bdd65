//! One paragraph for each cause: what it is, a tree of what it blocks, and the commands.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{self, Write};

use crate::doctor::facts::GateState;
use crate::doctor::problem::{Blocked, Diagnosis, Problem, commands_in_order};
use crate::model::Severity;
use crate::model::text::{counted, printable};
use crate::output::WOULD_DENY;

const BOLD: &str = "\x1b[1m";
const RED: &str = "\x1b[1;31m";
const YELLOW: &str = "\x1b[1;33m";
const CYAN: &str = "\x1b[36m";
const PLAIN: &str = "\x1b[0m";
const MAX_SUBJECTS: usize = 20;
const MAX_BLOCKED: usize = 50;
const MAX_EXEMPTED: usize = 50;
const SEE_JSON: &str = "--format json lists them all";

/// Without a word on the rest of the cluster.
pub fn write_problems(diagnosis: &Diagnosis, out: &mut dyn Write) -> io::Result<()> {
    by_cause(&diagnosis.problems).iter().try_for_each(|group| write_group(group, out))?;
    write_not_checked(diagnosis, out)
}

pub fn write_text(diagnosis: &Diagnosis, out: &mut dyn Write) -> io::Result<()> {
    let groups = by_cause(&diagnosis.problems);
    groups.iter().try_for_each(|group| write_group(group, out))?;
    write_exempted(&diagnosis.exempted, out)?;
    match &diagnosis.gate {
        GateState::Reached => writeln!(out, "The API server reaches storage-gate.")?,
        GateState::NotInstalled => writeln!(out, "storage-gate is not installed in this cluster.")?,
        GateState::NotChecked(reason) => writeln!(out, "{YELLOW}Not checked{PLAIN}: storage-gate itself ({reason}).")?,
        GateState::CannotRead(..) => {
            writeln!(out, "The API server reaches storage-gate, which cannot read the cluster.")?
        }
        GateState::Unreachable(..) => writeln!(out, "The API server does not reach storage-gate.")?,
    }
    write_not_checked(diagnosis, out)?;
    write_summary(diagnosis, &groups, out)
}

fn write_not_checked(diagnosis: &Diagnosis, out: &mut dyn Write) -> io::Result<()> {
    for reason in diagnosis.not_checked.iter().map(|not| &not.reason).collect::<BTreeSet<_>>() {
        let kinds: Vec<_> =
            diagnosis.not_checked.iter().filter(|not| not.reason == *reason).map(|not| not.kind).collect();
        writeln!(out, "{YELLOW}Not checked{PLAIN}: {} ({reason}).", kinds.join(", "))?;
    }
    Ok(())
}

/// Objects with the very same fault read as one problem.
fn by_cause(problems: &[Problem]) -> Vec<Vec<&Problem>> {
    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), HashMap::new());
    for problem in problems {
        let place = *places
            .entry((problem.rule.id, problem.severity, problem.would_deny, &problem.message, &problem.fix.summary))
            .or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(problem),
            None => groups.push(vec![problem]),
        }
    }
    groups
}

fn write_group(group: &[&Problem], out: &mut dyn Write) -> io::Result<()> {
    let (shown, rest) = group.split_at(group.len().min(MAX_SUBJECTS));
    let Some(first) = shown.first() else { return Ok(()) };
    let (colour, label) = if first.severity == Severity::Deny { (RED, "error") } else { (YELLOW, "warning") };
    writeln!(out, "{colour}{label}[{}]{PLAIN}{BOLD}: {}{PLAIN}", first.rule.id, printable(&first.message))?;
    for problem in shown {
        let field = if problem.path.0.is_empty() { String::new() } else { format!(", {}", problem.path) };
        writeln!(out, "  {}{field}", problem.subject)?;
        let margin = if problem.blocked.is_empty() { ' ' } else { '│' };
        for line in problem.evidence.iter().flat_map(|evidence| evidence.lines()) {
            writeln!(out, "  {margin} {}", printable(line))?;
        }
        write_tree(&problem.blocked, out)?;
    }
    if !rest.is_empty() {
        writeln!(out, "  ... and {} more; {SEE_JSON}, with their commands", rest.len())?;
    }
    for (index, line) in first.fix.summary.lines().enumerate() {
        writeln!(out, "  {} {}", if index == 0 { "Fix:" } else { "    " }, printable(line))?;
    }
    for command in commands_in_order(shown) {
        writeln!(out, "    {CYAN}{command}{PLAIN}")?;
    }
    for alternative in &first.fix.alternatives {
        writeln!(out, "       {}", printable(alternative))?;
    }
    if first.would_deny {
        writeln!(out, "  {WOULD_DENY}")?;
    }
    writeln!(out)
}

fn write_exempted(exempted: &[Problem], out: &mut dyn Write) -> io::Result<()> {
    let (shown, rest) = exempted.split_at(exempted.len().min(MAX_EXEMPTED));
    for problem in shown {
        let Some(exemption) = &problem.exemption else { continue };
        writeln!(out, "{BOLD}exempt[{}]{PLAIN}: {}, {exemption}", problem.rule.id, problem.subject)?;
    }
    if !rest.is_empty() {
        writeln!(out, "... and {} more that are exempt; {SEE_JSON}", rest.len())?;
    }
    if shown.is_empty() { Ok(()) } else { writeln!(out) }
}

fn write_tree(blocked: &[Blocked], out: &mut dyn Write) -> io::Result<()> {
    let (shown, rest) = blocked.split_at(blocked.len().min(MAX_BLOCKED));
    let mut margins = Vec::new();
    for (index, entry) in shown.iter().enumerate() {
        let is_last = shown.iter().skip(index + 1).all(|later| later.by != entry.by);
        margins.truncate(entry.depth);
        let branch = if is_last { "└─" } else { "├─" };
        writeln!(out, "  {}{branch} {}: {}", margins.concat(), entry.subject, printable(&entry.state))?;
        margins.push(if is_last { "   " } else { "│  " });
    }
    if rest.is_empty() { Ok(()) } else { writeln!(out, "  ... and {} more behind it; {SEE_JSON}", rest.len()) }
}

fn write_summary(diagnosis: &Diagnosis, groups: &[Vec<&Problem>], out: &mut dyn Write) -> io::Result<()> {
    let scanned = diagnosis.scanned.iter().enumerate().filter(|(index, (_, count))| *index == 0 || *count > 0);
    let scanned: Vec<_> = scanned.map(|(_, (noun, count))| counted(*count, noun)).collect();
    write!(out, "Looked at {}.", scanned.join(", "))?;
    if diagnosis.waiting_claims > 0 {
        write!(out, " Pending and not stuck: {}.", counted(diagnosis.waiting_claims, "PVC"))?;
    }
    let of = |severity| groups.iter().filter(|group| group.iter().all(|problem| problem.severity == severity)).count();
    let errors = diagnosis.problems.iter().filter(|problem| problem.severity == Severity::Deny);
    let stuck =
        errors.flat_map(|problem| problem.blocked.iter().map(|blocked| &blocked.subject).chain([&problem.subject]));
    let outcome = match of(Severity::Deny) {
        0 if diagnosis.waiting_pods > 0 => {
            format!("No fault is known yet, but {} may be waiting for storage", counted(diagnosis.waiting_pods, "pod"))
        }
        0 if diagnosis.not_checked.is_empty() => "Nothing is stuck".into(),
        0 => "Nothing that could be checked is stuck".into(),
        count => format!(
            "{}, affecting {}",
            counted(count, "problem"),
            counted(stuck.collect::<HashSet<_>>().len(), "object")
        ),
    };
    let warnings =
        Some(of(Severity::Warn)).filter(|count| *count > 0).map(|count| format!("; {}", counted(count, "warning")));
    writeln!(out, "\n{BOLD}{outcome}{}.{PLAIN}", warnings.unwrap_or_default())
}
