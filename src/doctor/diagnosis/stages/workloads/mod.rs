//! Workloads whose pods are missing, stuck or crashing. A finding on a workload is a prediction, which its pods confirm
//! or disprove.

mod crash_causes;
mod crashes;
mod evictions;
mod held;
mod mount_causes;
mod mount_errors;
mod outages;
mod pod_errors;
mod pods;
mod reporting;
mod symptoms;
mod unmounts;
mod volume_faults;

pub use self::crashes::once_full;

use self::reporting::{ByWorkload, report_blocker, stops_pods};
use super::deletions;
use super::prelude::*;
use crate::doctor::facts::{Pod, Reason};
use crate::rules::stuck::pod_not_created;

/// Also returns how many pods in scope may be waiting for storage, and are not known to be stuck.
pub fn examine(analysis: &Analysis<'_>, given: &[&StageResult]) -> (StageResult, usize) {
    let mut builder = Builder::new(analysis, given);
    let out = &mut builder;
    let (by_workload, mut waiting) = (pods_by_workload(analysis), 0);
    for (id, pods) in &by_workload {
        if all_run(id, pods, analysis) {
            // A latent finding is about a later pod, and a bare pod is never replaced.
            let is_latent = |finding: &Finding| finding.rule.has(Trait::Latent) && id.kind != Kind::Pod;
            let is_crashing = pods.iter().any(|pod| crashes::of(pod, analysis).next().is_some());
            let may_be_so = |finding: &Finding| is_crashing && finding.effect == Effect::AppFails;
            out.explain(id, |finding| stops_pods(finding) && !is_latent(finding) && !may_be_so(finding));
        }
    }
    volume_faults::drop_refuted(out);
    let examined = without_siblings(&by_workload, analysis);
    outages::examine(&examined, &by_workload, out);
    unmounts::examine(&examined, out);
    mode_mismatches(out);
    refused_claims(out);
    for (id, pods) in &examined {
        if !out.is_stuck(id) {
            let count = pods::examine(id, pods, out);
            waiting += if analysis.facts.is_in_scope(&id.namespace) && analysis.is_in_focus(id) { count } else { 0 };
        }
        for examine in [crashes::examine, evictions::examine] {
            if !out.is_stuck(id) {
                examine(id, pods, out);
            }
        }
    }
    for kind in Kind::WORKLOADS {
        for workload in analysis.cx.cluster.all(kind).iter::<Workload>() {
            let id = workload.reference();
            if !out.is_stuck(&id) && workload.metadata.deletion_timestamp.is_none() {
                missing_pods(workload, by_workload.get(&id).map_or(&[], Vec::as_slice), out);
            }
        }
    }
    (builder.result, waiting)
}

/// A workload gets one cause. If the user asks about one of its pods, we must report the cause of that pod.
fn without_siblings<'a>(all: &ByWorkload<'a>, analysis: &Analysis<'_>) -> ByWorkload<'a> {
    let chosen = |pods: &Vec<&'a Pod>| {
        let named = pods.iter().find(|pod| analysis.facts.focus() == Some(&pod.id));
        named.map_or_else(|| pods.clone(), |pod| vec![*pod])
    };
    all.iter().map(|(id, pods)| (id.clone(), chosen(pods))).collect()
}

/// The pods of a CronJob's Jobs are grouped under the CronJob. If we have not read a workload, its first pod stands in
/// for it.
fn pods_by_workload<'a>(analysis: &Analysis<'a>) -> ByWorkload<'a> {
    let mut by_owner = BTreeMap::<_, Vec<_>>::new();
    analysis.facts.pods.iter().for_each(|pod| by_owner.entry(&pod.owner).or_default().push(pod));
    let mut by_workload = BTreeMap::<_, Vec<_>>::new();
    for (owner, pods) in by_owner {
        let id = match analysis.object(owner) {
            Some(stored) => stored.meta().cron_job().unwrap_or_else(|| owner.clone()),
            None => pods
                .iter()
                .min_by_key(|pod| (analysis.facts.focus() != Some(&pod.id), !pod.is_waiting()))
                .map_or(owner, |pod| &pod.id)
                .clone(),
        };
        by_workload.entry(id).or_default().extend(pods);
    }
    by_workload
}

fn all_run(id: &ObjectRef, pods: &[&Pod], analysis: &Analysis<'_>) -> bool {
    let wanted = analysis.object(id).and_then(|stored| stored.as_a::<Workload>()?.replicas).unwrap_or_default();
    pods.iter().filter(|pod| pod.is_live()).count() >= wanted.max(1) && !pods.iter().any(|pod| pod.is_waiting())
}

/// No node and no later object could fix a mode mismatch, so we report it without a symptom.
fn mode_mismatches(out: &mut Builder<'_>) {
    let analysis = out.analysis;
    let is_mismatch = |finding: &Finding| finding.rule.has(Trait::ModeConflict);
    let is_workload = |id: &ObjectRef| Kind::WORKLOADS.contains(&id.kind);
    for id in analysis.findings.subjects_with(is_mismatch) {
        if !is_workload(&id) {
            // Both sides are reported, and the workload is the one that can be edited.
            out.explain(&id, |finding| is_mismatch(finding) && finding.related.iter().any(is_workload));
        } else if let Some(problem) = out.take_cause(&id, is_mismatch) {
            report_blocker(problem, out);
        }
    }
}

fn refused_claims(out: &mut Builder<'_>) {
    let analysis = out.analysis;
    for claim in analysis.facts.events.refusals.keys().filter(|id| id.kind == Kind::PersistentVolumeClaim) {
        let owner = analysis.owners.stateful_set(claim).map(|owner| owner.reference());
        if let Some(owner) = owner.filter(|owner| !out.is_stuck(owner))
            && let Some(problem) = out.take_cause(&owner, |finding| finding.fix.marks_a_default)
        {
            let evidence = format!("storage-gate denies its PVC {}.", text::quoted(&claim.name));
            report_blocker(problem.with_evidence([evidence]), out);
            out.result.explained_refusals.insert(claim.clone());
        }
    }
}

/// A controller that cannot create or update a pod says so only in an Event.
fn missing_pods(workload: &Workload, pods: &[&Pod], out: &mut Builder<'_>) {
    let analysis = out.analysis;
    let (id, events) = (workload.reference(), &analysis.facts.events);
    if events.newest(&id, &workload.metadata.uid, Reason::Update).is_some() && lacks_a_template(workload, pods) {
        let message = "Its rollout has stalled: it has a claim template that its pods were created without, and \
            Kubernetes cannot add a volume to a pod.";
        let advice = "Delete each old pod, one at a time. Each pod is created again with the volume, and keeps its \
            PVCs.";
        return report_blocker(analysis.error(&pod_not_created::RULE, &id, message).fix(advice, []), out);
    }
    let Some(error) = events.newest(&id, &workload.metadata.uid, Reason::Create) else { return };
    let is_short = pods.iter().filter(|pod| !pod.is_deleted).count() < workload.replicas.unwrap_or(usize::MAX);
    let claims = next_claims(workload, pods);
    // The Event stays for an hour after the cause is fixed.
    let is_over =
        pods.iter().any(|pod| pod.created > error.time) && !claims.iter().any(|id| error.message.contains(&id.name));
    let needs_volumes = workload.volumes.iter().any(|volume| volume.source.can_keep_pod_waiting());
    if !is_short || is_over || workload.kind == Kind::Pod || !needs_volumes {
        return;
    }
    if let Some(claim) = claims.iter().find(|claim| deletions::report(claim, out)) {
        out.explain(&id, |finding| finding.related.contains(claim));
        out.add_wait(&id, claim, "its pod is not created");
        return out.block_dependents(&id);
    }
    out.result.explained_refusals.extend(claims);
    let is_cause =
        |finding: &Finding| finding.effect == Effect::ClaimNotCreated && !error.message.contains("admission webhook");
    let problem = match out.take_cause(&id, is_cause) {
        Some(problem) => problem,
        None if analysis.findings.has(&id, is_cause) => return,
        None => analysis
            .error(&pod_not_created::RULE, &id, "It has too few pods, as a PVC or a volume is refused.")
            .with_details(
                "Fix the cause in the error. The controller retries automatically, at least every 17 minutes.",
                &id,
            ),
    };
    let evidence = format!("Its controller says: {}", analysis.quote(&error.message, []));
    report_blocker(problem.with_evidence([evidence]), out);
}

/// The PVCs of the first missing pod of a StatefulSet.
fn next_claims(workload: &Workload, pods: &[&Pod]) -> Vec<ObjectRef> {
    let (meta, names) = (&workload.metadata, pods.iter().map(|pod| &pod.id.name).collect::<HashSet<_>>());
    let next = workload.ordinals().find(|ordinal| !names.contains(&format!("{}-{ordinal}", meta.name)));
    let claims = workload.templates.iter().filter_map(|template| template.claim_name(next?));
    claims.map(|name| ObjectRef::new(Kind::PersistentVolumeClaim, &meta.namespace, &name)).collect()
}

fn lacks_a_template(workload: &Workload, pods: &[&Pod]) -> bool {
    let mut stems = workload.templates.iter().filter_map(|template| template.stem());
    stems.any(|stem| pods.iter().any(|pod| pod.is_live() && !pod.claims().any(|claim| claim.name.starts_with(stem))))
}
