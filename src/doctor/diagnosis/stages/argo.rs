//! Argo CD's Applications that are stuck on storage. We do not report their other problems.

use super::prelude::*;
use super::{changes, claims, refusals};
use crate::doctor::facts::{Application, Resource};
use crate::model::unix_seconds;
use crate::rules::stuck::{object_refused, refused_by_gate};
use crate::rules::workload::claim_bound_too_late;

const STORAGE_FIELDS: [&str; 3] = ["volumeClaimTemplates", "volumeMounts", "spec.volumes"];

pub fn examine(analysis: &Analysis<'_>, stuck: &StageResult) -> StageResult {
    let mut out = Builder::new(analysis, &[stuck]);
    for (id, application) in analysis.facts.applications.iter() {
        if let Some((refused, problem)) = failed_sync(id, application, analysis) {
            out.result.explained_refusals.insert(refused);
            out.add_root(problem);
            continue;
        }
        let blocker = stuck.blocked_by.get(id).cloned();
        let Some(by) = blocker.or_else(|| unused_claim(id, application, &mut out)) else { continue };
        let state = match &*application.health {
            _ if application.operation.is_waiting() => "its sync waits".into(),
            "Healthy" => "reports Healthy, but cannot run".into(),
            "" => "not healthy".into(),
            health => text::printable(health).into_owned(),
        };
        out.add_wait(id, &by, state);
    }
    out.result
}

/// This is advice, not one of the fix's commands: `argocd` talks to the server that it is logged in to, and a sync can
/// prune.
fn sync_again(id: &ObjectRef, application: &Application) -> String {
    let name = text::shell(&format!("{}/{}", id.namespace, id.name));
    match application.operation.is_running() {
        true => format!(
            "Then end the running sync, which stays on its old revision, and start a new sync: argocd app terminate-op \
             {name}; argocd app sync {name}"
        ),
        false => format!("Argo CD has stopped trying this revision, so sync after the change: argocd app sync {name}"),
    }
}

/// The object that was refused, and the problem.
fn failed_sync(id: &ObjectRef, application: &Application, analysis: &Analysis<'_>) -> Option<(ObjectRef, Problem)> {
    let (object, error, mut problem) = application.operation.results().find_map(|(object, result)| {
        // The result stays after the change is reverted in Git.
        let is_reverted = application.resources.get(&object).is_some_and(|now| now.status == "Synced");
        if result.status != "SyncFailed" || is_reverted || application.is_synced {
            return None;
        }
        let is_here = application.destination.is_local() || analysis.owners.is_applied_by(&object, id);
        let problem = is_here.then(|| cause(id, &object, &result.message, analysis))??;
        Some((object, &result.message, problem))
    })?;
    let shown = match refusals::is_by_gate(error) {
        true => quote::with_its_lines(&quote::without_values(error)),
        false => quote::on_one_line(&quote::without_secrets(error)),
    };

    let advice =
        format!("\nMake the change in the Application's repository or values. {}", sync_again(id, application));
    problem.finding.fix.summary.push_str(&advice);
    Some((object, problem.with_evidence([format!("Argo CD says: {shown}")])))
}

fn cause(id: &ObjectRef, object: &ObjectRef, error: &str, analysis: &Analysis<'_>) -> Option<Problem> {
    if refusals::is_by_gate(error) {
        let problem = analysis.error(&refused_by_gate::RULE, id, format!("storage-gate denied its {object}."));
        return Some(match refusals::fix_for(&refusals::rules_in(error), analysis) {
            Some(fix) => problem.with_fix(fix),
            None => problem.fix("Correct that object as the denial says.", []),
        });
    }
    if let Some((_, problem)) = changes::refused(id, &object.namespace, error, analysis) {
        return Some(problem);
    }
    let is_storage = matches!(object.kind, Kind::PersistentVolumeClaim | Kind::PersistentVolume)
        || object.kind.group().ends_with(Kind::StorageClass.group())
        || error.contains("spec.volumeClaimTemplates: ")
        || (STORAGE_FIELDS.iter().any(|field| error.contains(field)) && !error.contains("is immutable"));
    let advice = "Correct the field that the error names, or raise the limit that it names.";
    (is_storage && !error.contains("namespaces \"")).then(|| {
        analysis.error(&object_refused::RULE, id, format!("The cluster refuses its {object}.")).fix(advice, [])
    })
}

/// The sync waits for a PVC that waits for a pod of a later wave. That PVC becomes the root.
fn unused_claim(id: &ObjectRef, application: &Application, out: &mut Builder<'_>) -> Option<ObjectRef> {
    let analysis = out.analysis;
    let operation = Some(&application.operation).filter(|operation| operation.is_waiting())?;
    if analysis.engine.now - unix_seconds(&operation.started_at)? < GRACE_SECONDS {
        return None;
    }
    let mut applied = operation.results().map(|(object, _)| object);
    let claim = applied.find(|claim| claims::lacks_pod(claim, out) && analysis.owners.is_applied_by(claim, id))?;
    let wave = application.resources.get(&claim).map_or(0, |resource| resource.sync_wave);
    let is_later = |(object, resource): &(&ObjectRef, &Resource)| {
        Kind::WORKLOADS.contains(&object.kind) && object.namespace == claim.namespace && resource.sync_wave > wave
    };
    let later = application.resources.iter().filter(is_later).take(5);
    let later = later.map(|(object, resource)| format!("The {object} is in wave {}.", resource.sync_wave));
    let message = format!(
        "Argo CD does not go past sync wave {wave} until the PVC binds. Its class is WaitForFirstConsumer, so it needs \
         a pod to bind. Nothing up to that wave starts a pod that uses it."
    );
    let advice = format!(
        "In the repository, give the PVC the argocd.argoproj.io/sync-wave of the workload that mounts it. If no \
         workload mounts the PVC right away, move the PVC to the last wave.\n{}",
        sync_again(id, application)
    );
    let problem = analysis.error(&claim_bound_too_late::RULE, &claim, message).with_evidence(later).fix(advice, []);
    out.report(problem).then_some(claim)
}
