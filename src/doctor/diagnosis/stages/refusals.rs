//! Objects that storage-gate denied. The client that sent them may have discarded the answer.

use super::prelude::*;
use crate::cluster::gate_protocol::GENERATED_SUFFIX;
use crate::doctor::diagnosis::advice::class_fixes;
use crate::doctor::facts::{Refusal, Revision};
use crate::rules::shared::class_advice::make_a_default;
use crate::rules::stuck::refused_by_gate;

/// The denials of objects that have not been created since.
fn outstanding<'a>(analysis: &Analysis<'a>) -> Vec<(&'a ObjectRef, &'a Refusal)> {
    let is_created = |id: &ObjectRef, refusal: &Refusal| {
        let Some(prefix) = id.name.strip_suffix(GENERATED_SUFFIX) else { return analysis.object(id).is_some() };
        let filter = if id.kind.is_namespaced() { Filter::InNamespace } else { Filter::All };
        let others = analysis.cx.cluster.filtered(id.kind, filter, &id.namespace, "");
        let mut others = others.objects().iter().map(Object::meta);
        others.any(|other| other.generate_name == prefix && other.created() >= Some(refusal.time))
    };
    analysis.facts.events.refusals.iter().filter(|(id, refusal)| !is_created(id, refusal)).collect()
}

/// The outstanding denials, by the name of their Helm release.
pub fn by_release<'a>(analysis: &Analysis<'a>) -> HashMap<&'a str, Vec<(&'a ObjectRef, &'a Refusal)>> {
    let mut by_release = HashMap::<_, Vec<_>>::new();
    for (object, refusal) in outstanding(analysis) {
        by_release.entry(refusal.helm_release.as_deref().unwrap_or_default()).or_default().push((object, refusal));
    }
    by_release
}

/// Whether another program's error repeats a denial by storage-gate.
pub fn is_by_gate(error: &str) -> bool {
    error.contains(".storage-gate.dev\" denied the request")
}

/// A dry run leaves no Event, so we can only read the rule ids from the error that repeats the denial.
pub fn rules_in(error: &str) -> Vec<&'static Rule> {
    crate::rules::all().filter(|rule| error.contains(&format!("[{}]", rule.id))).collect()
}

/// The fix for a denial by these rules. Only a missing default class can be fixed without the denied object.
pub fn fix_for(rules: &[&Rule], analysis: &Analysis<'_>) -> Option<Fix> {
    if !matches!(rules, [only] if only.has(Trait::EndsWithDefault)) {
        return None;
    }
    if analysis.cx.cluster.default_class().present().is_some() {
        return Some(Fix::new("There is a default class now, so try again:"));
    }
    Some(class_fixes::of_commands(&make_a_default(analysis.cx), analysis))
}

pub fn evidence(refusal: &Refusal) -> String {
    format!("storage-gate said: {}", refusal.note)
}

/// For a missing PVC that a pod waits for. If the webhook denied the PVC, returns the object at fault.
pub fn make_root(claim: &ObjectRef, out: &mut Builder<'_>) -> Option<ObjectRef> {
    let analysis = out.analysis;
    let refusal = analysis.facts.events.refusals.get(claim)?;
    let record = refusal.helm_release.as_ref().map(|name| ObjectRef::new(Kind::HelmRecord, &claim.namespace, name));
    if let Some(record) = record.filter(|record| analysis.facts.helm.0.get(record).is_some_and(Revision::has_failed)) {
        return Some(analysis.owners.installer_of(&record).unwrap_or(record));
    }
    out.result.explained_refusals.insert(claim.clone());
    out.report(problem(claim, refusal, Severity::Deny, analysis));
    out.is_stuck(claim).then(|| claim.clone())
}

/// The denials that are not part of another problem.
pub fn unreported(analysis: &Analysis<'_>, explained: &HashSet<ObjectRef>) -> Vec<Problem> {
    let unreported = outstanding(analysis).into_iter().filter(|(id, _)| !explained.contains(id));
    unreported.map(|(id, refusal)| problem(id, refusal, Severity::Warn, analysis)).collect()
}

fn problem(id: &ObjectRef, refusal: &Refusal, severity: Severity, analysis: &Analysis<'_>) -> Problem {
    let namespace = if id.namespace.is_empty() { "default" } else { &id.namespace };
    let selector = format!("involvedObject.name={}", id.name);
    let fix = fix_for(&refusal.rules, analysis).filter(|fix| !fix.commands.is_empty()).unwrap_or_else(|| {
        Fix::run(
            "If you still need the object, correct it as the denial says and apply it again. For its history:",
            [Command::kubectl(["get", "events", "-n", namespace, "--field-selector", &selector])],
        )
    });
    let message = "storage-gate denied this object, and it has not been created since.";
    let problem = analysis.apply_policy(Problem::new(&refused_by_gate::RULE, severity, id, message), &[]);
    problem.with_evidence([evidence(refusal)]).with_fix(fix)
}
