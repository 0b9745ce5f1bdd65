//! The report: the summary, one paragraph or one line for each cause, and what was not checked.

use std::io::{self, Write};

use super::cause::{self, Cause};
use super::style::*;
use super::summary;
use crate::doctor::facts::GateState;
use crate::doctor::problem::{Diagnosis, PinnedPod, Problem};
use crate::model::text::counted;
use crate::prelude::*;

const MAX_EXEMPTED: usize = 50;
/// Beside an error, more warnings than this get one line for each rule.
const MAX_WARNINGS_BESIDE_ERRORS: usize = 3;

/// Writes only the problems and what was not checked, with no summary of the cluster.
pub fn write_problems(diagnosis: &Diagnosis, out: &mut dyn Write) -> io::Result<()> {
    cause::group(&diagnosis.problems).iter().try_for_each(|cause| cause.write(out))?;
    write_not_checked(diagnosis, out)
}

pub fn write_brief(diagnosis: &Diagnosis, out: &mut dyn Write) -> io::Result<()> {
    let causes = cause::group(&diagnosis.problems);
    let unread: Vec<_> = diagnosis.not_checked.iter().map(|not| not.kind).collect();
    let unread = if unread.is_empty() { String::new() } else { format!(" Not checked: {}.", unread.join(", ")) };
    let pinned = diagnosis.pinned_pods.as_deref().map(|pods| format!(" {}.", after_a_drain(pods))).unwrap_or_default();
    writeln!(out, "{BOLD}{}{PLAIN}{pinned}{unread}", summary::outcome(diagnosis, &causes))?;
    causes.iter().chain(&cause::group(diagnosis.after_upgrade())).try_for_each(|cause| cause.write_line(out))
}

pub fn write_text(diagnosis: &Diagnosis, out: &mut dyn Write) -> io::Result<()> {
    let causes = cause::group(&diagnosis.problems);
    writeln!(out, "{BOLD}{}{PLAIN}\n", summary::outcome(diagnosis, &causes))?;
    let (errors, warnings): (Vec<_>, Vec<_>) = causes.into_iter().partition(Cause::is_error);
    errors.iter().chain(&cause::group(diagnosis.after_upgrade())).try_for_each(|cause| cause.write(out))?;
    match errors.is_empty() || warnings.len() <= MAX_WARNINGS_BESIDE_ERRORS || diagnosis.focus.is_some() {
        true => warnings.iter().try_for_each(|cause| cause.write(out))?,
        false => write_folded(&warnings, out)?,
    }
    diagnosis.pinned_pods.iter().try_for_each(|pods| write_pinned(pods, out))?;
    write_exempted(&diagnosis.exempted, out)?;
    write!(out, "{} ", summary::scope(diagnosis))?;
    match &diagnosis.gate {
        GateState::Reached => writeln!(out, "The API server reaches storage-gate.")?,
        GateState::NotInstalled => writeln!(out, "storage-gate is not installed in this cluster.")?,
        GateState::NotChecked(reason) => writeln!(out, "{YELLOW}Not checked{PLAIN}: storage-gate itself ({reason}).")?,
        GateState::CannotRead(..) => {
            writeln!(out, "The API server reaches storage-gate, which cannot read the cluster.")?
        }
        GateState::Unreachable(..) => writeln!(out, "The API server does not reach storage-gate.")?,
    }
    write_not_checked(diagnosis, out)
}

fn write_not_checked(diagnosis: &Diagnosis, out: &mut dyn Write) -> io::Result<()> {
    for reason in diagnosis.not_checked.iter().map(|not| &not.reason).collect::<BTreeSet<_>>() {
        let kinds: Vec<_> =
            diagnosis.not_checked.iter().filter(|not| not.reason == *reason).map(|not| not.kind).collect();
        writeln!(out, "{YELLOW}Not checked{PLAIN}: {} ({reason}).", kinds.join(", "))?;
    }
    Ok(())
}

fn write_folded(warnings: &[Cause<'_>], out: &mut dyn Write) -> io::Result<()> {
    let mut by_rule = BTreeMap::<_, (&Cause<'_>, usize)>::new();
    warnings
        .iter()
        .for_each(|cause| by_rule.entry(cause.first.rule.id).or_insert((cause, 0)).1 += cause.problems.len());
    for (cause, count) in by_rule.into_values() {
        let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
        writeln!(out, "{}: {}{others}", cause.label(), cause.first.subject)?;
    }
    writeln!(out, "For a warning's details, add KIND/NAME to this command. --brief lists every warning.\n")
}

fn after_a_drain(pinned: &[PinnedPod]) -> String {
    match pinned.len() {
        0 => "If the node were drained, no volume would keep a pod from moving".into(),
        count => format!("If the node were drained, {} could not move", counted(count, "pod")),
    }
}

fn write_pinned(pods: &[PinnedPod], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{}{PLAIN}", after_a_drain(pods), if pods.is_empty() { '.' } else { ':' })?;
    for pod in pods {
        writeln!(out, "  {}: {}", text::object(Kind::Pod.name(), &pod.namespace, &pod.name), pod.reason)?;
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
