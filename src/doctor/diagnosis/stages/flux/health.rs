//! Finds the object that a failed health check was waiting for.

use super::failure::{Cause, Failed};
use crate::doctor::diagnosis::stages::claims;
use crate::doctor::diagnosis::stages::prelude::*;
use crate::rules::release::health_check_not_found;
use crate::rules::stuck::not_healthy;
use crate::rules::workload::claim_bound_too_late;

/// Flux writes `Kind/namespace/name status: 'STATUS'`, without a group.
struct CheckedObject<'a> {
    kind: &'a str,
    namespace: &'a str,
    name: &'a str,
    status: &'a str,
}

impl CheckedObject<'_> {
    fn id(&self) -> Option<ObjectRef> {
        Some(ObjectRef::new(Kind::listed().find(|known| known.name() == self.kind)?, self.namespace, self.name))
    }

    fn in_words(&self) -> String {
        text::object(&text::printable(self.kind), self.namespace, self.name)
    }
}

fn checked_objects(message: &str) -> Vec<CheckedObject<'_>> {
    let entries = message.match_indices(" status: '").filter_map(|(at, lead)| {
        let (kind, rest) = message[..at].rsplit([' ', '[']).next()?.split_once('/')?;
        let (namespace, name) = rest.split_once('/').unwrap_or(("", rest));
        Some(CheckedObject { kind, namespace, name, status: message[at + lead.len()..].split('\'').next()? })
    });
    entries.collect()
}

pub fn cause(failed: &Failed<'_>, blocked_by: &BlockedBy, out: &mut Builder<'_>) -> Option<Cause> {
    if failed.failure.reason != "HealthCheckFailed" {
        return None;
    }
    let checked = checked_objects(&failed.failure.message);
    let is_here = |id: &ObjectRef| id != failed.id && !failed.object.is_remote();
    let ids: Vec<_> = checked.iter().filter_map(CheckedObject::id).filter(is_here).collect();
    let stuck = |id: &ObjectRef| match failed.analysis.facts.flux.get(id) {
        Some(other) => (!other.is_ready()).then(|| id.clone()),
        None if out.is_stuck(id) => Some(id.clone()),
        None => blocked_by.get(id).cloned(),
    };
    if let Some(other) = ids.iter().find_map(stuck) {
        return Some(Cause::WaitsFor(other));
    }
    let is_stored = |object: &CheckedObject<'_>| {
        object.id().is_some_and(|id| is_here(&id) && failed.analysis.object(&id).is_some())
    };
    if let Some(object) = checked.iter().find(|object| object.status == "NotFound" && !is_stored(object)) {
        return Some(absent(object, failed, out));
    }
    if let Some(claim) = ids.iter().find(|claim| claims::lacks_pod(claim, out)) {
        let message =
            "Flux waits for the PVC to bind. Its class is WaitForFirstConsumer, and nothing starts a pod that uses it.";
        let advice = format!(
            "Make the {} also apply the workload that mounts the PVC, or replace its wait: true with healthChecks that \
             leave the PVC out. Moving the PVC out of a Kustomization that prunes deletes the PVC.",
            failed.id
        );
        let fix = failed.analysis.edit(failed.id, &advice);
        if out.report(failed.analysis.error(&claim_bound_too_late::RULE, claim, message).with_fix(fix)) {
            return Some(Cause::WaitsFor(claim.clone()));
        }
    }
    let object = checked.first()?;
    let message =
        format!("The {} did not become ready, and none of its storage is known to be stuck.", object.in_words());
    let details = object.id().filter(is_here).map(|id| Command::on("describe", &id));
    let advice = "Find the cause in its status and Events, and fix it. If the object is only slow, raise spec.timeout. \
        Then:";
    Some(failed.error(&not_healthy::RULE, message).fix(advice, details).into())
}

fn absent(object: &CheckedObject<'_>, failed: &Failed<'_>, out: &mut Builder<'_>) -> Cause {
    let id = object.id();
    let is_about_it = |finding: &Finding| {
        finding.path.keys().nth(1) == Some("healthChecks") && id.iter().any(|id| finding.related.contains(id))
    };
    if let Some(problem) = out.take_cause(failed.id, is_about_it) {
        return problem.into();
    }
    let message = format!("Its health check waits for the {}, which does not exist.", object.in_words());
    let advice = "Correct the entry's kind, name and namespace, remove it, or add the object to the repository.";
    failed.mistake(&health_check_not_found::RULE, path!["spec", "healthChecks"], &message, advice)
}
