//! What a health check waited for in vain.

use super::analysis::Analysis;
use super::claims;
use super::flux_failure::{Cause, Failed};
use crate::doctor::problem::Problem;
use crate::model::{Kind, ObjectRef, text};
use crate::rules::Command;
use crate::rules::Finding;
use crate::rules::release::health_check_not_found;
use crate::rules::stuck::not_healthy;
use crate::rules::workload::claim_bound_too_late;

/// Flux writes `Kind/namespace/name status: 'STATUS'`, without a group.
struct Awaited<'a> {
    kind: &'a str,
    namespace: &'a str,
    name: &'a str,
    status: &'a str,
}

impl Awaited<'_> {
    fn id(&self) -> Option<ObjectRef> {
        Some(ObjectRef::new(Kind::listed().find(|known| known.name() == self.kind)?, self.namespace, self.name))
    }

    fn in_words(&self) -> String {
        text::object(&text::printable(self.kind), self.namespace, self.name)
    }
}

fn awaited(message: &str) -> Vec<Awaited<'_>> {
    let entries = message.match_indices(" status: '").filter_map(|(at, lead)| {
        let (kind, rest) = message[..at].rsplit([' ', '[']).next()?.split_once('/')?;
        let (namespace, name) = rest.split_once('/').unwrap_or(("", rest));
        Some(Awaited { kind, namespace, name, status: message[at + lead.len()..].split('\'').next()? })
    });
    entries.collect()
}

pub fn cause(failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Option<Cause> {
    if failed.failure.reason != "HealthCheckFailed" {
        return None;
    }
    let awaited = awaited(&failed.failure.message);
    let is_here = |id: &ObjectRef| id != failed.id && !failed.object.is_remote();
    let ids: Vec<_> = awaited.iter().filter_map(Awaited::id).filter(is_here).collect();
    let stuck = |id: &ObjectRef| match analysis.facts.flux.get(id) {
        Some(other) => (!other.is_ready()).then(|| id.clone()),
        None if analysis.graph.has(id) => Some(id.clone()),
        None => analysis.owners.blocked_by.get(id).cloned(),
    };
    if let Some(other) = ids.iter().find_map(stuck) {
        return Some(Cause::WaitsFor(other));
    }
    let is_stored = |object: &Awaited<'_>| object.id().is_some_and(|id| is_here(&id) && analysis.object(&id).is_some());
    if let Some(object) = awaited.iter().find(|object| object.status == "NotFound" && !is_stored(object)) {
        return Some(absent(object, failed, analysis));
    }
    if let Some(claim) = ids.iter().find(|claim| claims::lacks_pod(claim, analysis)) {
        let message =
            "Flux waits for the PVC to bind. Its class is WaitForFirstConsumer, and nothing starts a pod with it.";
        let advice = format!(
            "Have the {} apply the workload that mounts it too, or replace wait: true there with healthChecks \
            that leave the PVC out. Moving the PVC out of a Kustomization that prunes deletes it.",
            failed.id
        );
        let remedy = analysis.edit(failed.id, &advice);
        analysis.report(Problem::error(&claim_bound_too_late::RULE, claim, message).with_remedy(remedy));
        if analysis.graph.has(claim) {
            return Some(Cause::WaitsFor(claim.clone()));
        }
    }
    let object = awaited.first()?;
    let message = format!("The {} did not become ready, and no storage of it is known to be stuck.", object.in_words());
    let details = object.id().filter(is_here).map(|id| Command::on("describe", &id));
    let advice = "See why in its status and Events, and fix that. If it is only slow, raise spec.timeout. Then:";
    Some(Problem::error(&not_healthy::RULE, failed.id, message).fix(advice, details).into())
}

fn absent(object: &Awaited<'_>, failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Cause {
    let (rule, id) = (&health_check_not_found::RULE, object.id());
    let is_about_it = |finding: &Finding| finding.rule == rule && id.iter().any(|id| finding.related.contains(id));
    if let Some(problem) = failed.finding(is_about_it, analysis) {
        return problem.into();
    }
    let message = format!("Its health check waits for the {}, which does not exist.", object.in_words());
    let advice = "Correct the entry's kind, name and namespace, remove it, or add the object to the repository.";
    failed.mistake(rule, "spec.healthChecks", &message, advice, analysis)
}
