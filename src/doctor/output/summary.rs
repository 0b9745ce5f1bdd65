//! The first line of the report, and the last.

use super::cause::Cause;
use crate::doctor::facts::NotChecked;
use crate::doctor::problem::Diagnosis;
use crate::model::text::counted;
use crate::prelude::*;

pub fn outcome(diagnosis: &Diagnosis, causes: &[Cause<'_>]) -> String {
    let errors = causes.iter().filter(|cause| cause.is_error());
    let problems = errors.clone().flat_map(|cause| &cause.problems);
    let stuck =
        problems.flat_map(|problem| problem.blocked.iter().map(|blocked| &blocked.subject).chain([&problem.subject]));
    // A volume that is only filling up is not stuck.
    let is_complete = diagnosis.not_checked.iter().all(|not| not.kind == NotChecked::USAGE);
    let outcome = match errors.clone().count() {
        0 if diagnosis.waiting_pods > 0 => {
            format!("No fault is known yet, but {} may be waiting for storage", counted(diagnosis.waiting_pods, "pod"))
        }
        0 if is_complete => "Nothing is stuck".into(),
        0 => "Nothing that could be checked is stuck".into(),
        count => format!(
            "{}, affecting {}",
            counted(count, "problem"),
            counted(stuck.collect::<HashSet<_>>().len(), "object")
        ),
    };
    let warnings = Some(causes.len() - errors.count()).filter(|count| *count > 0);
    let warnings = warnings.map(|count| format!("; {}", counted(count, "warning"))).unwrap_or_default();
    let upgrade = diagnosis.upgrade.as_ref().map(|upgrade| {
        let broken = match upgrade.problems.iter().map(|problem| &problem.subject).collect::<HashSet<_>>().len() {
            0 => "no storage that was checked".into(),
            count => counted(count, "object"),
        };
        format!(" An upgrade to Kubernetes {} would break {broken}.", upgrade.version)
    });
    format!("{outcome}{warnings}.{}", upgrade.unwrap_or_default())
}

pub fn scope(diagnosis: &Diagnosis) -> String {
    if let Some(focus) = &diagnosis.focus {
        return format!("Looked at the {focus} and its storage.");
    }
    let scanned = diagnosis.scanned.iter().enumerate().filter(|(index, (_, count))| *index == 0 || *count > 0);
    let scanned: Vec<_> = scanned.map(|(_, (noun, count))| counted(*count, noun)).collect();
    let waiting = Some(diagnosis.waiting_claims).filter(|count| *count > 0);
    let waiting = waiting.map(|count| format!(" Pending but not stuck: {}.", counted(count, "PVC")));
    format!("Looked at {}.{}", scanned.join(", "), waiting.unwrap_or_default())
}
