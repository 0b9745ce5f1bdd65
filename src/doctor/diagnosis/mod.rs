//! Finds the root causes in the facts. Nothing here does I/O.
//!
//! The rules run first, and their findings are part of the `analysis`. Each of the `stages` returns the stuck objects.
//! A stuck object has a cause of its own or waits for another object. A stage also returns the findings that it has
//! used, so that no fault is reported twice.

mod advice;
mod analysis;
#[cfg(test)]
mod ownership_tests;
mod results;
mod stages;
#[cfg(test)]
mod tests;
mod upgrade;

use std::collections::HashSet;

pub use self::upgrade::diagnose_upgrade;

use self::analysis::Analysis;
use self::results::StageResult;
use self::stages::{
    argo, claims, deletions, drain, flux, fullness, gate, helm, k3s, other_clusters, refusals, resizes, retention,
    snapshots, workloads,
};
use super::facts::Facts;
use super::problem::{Diagnosis, Problem};
use crate::engine::{Config, Engine};
use crate::model::{Kind, Object, ObjectRef, Origin};
use crate::rules::Stage;

/// `now` is in seconds since 1970.
pub fn diagnose(facts: &Facts, config: &Config, now: i64) -> Diagnosis {
    let mut engine = Engine::new(config, facts, facts.version, Stage::Stored, now);
    engine.cx.is_for_tenants = facts.is_for_tenants;
    let analysis = &Analysis::new(facts, &engine);

    let claims = unbound_claims(analysis);
    let (full, mut nearly_full) = fullness::examine(analysis);
    let (workloads, waiting_pods) = workloads::examine(analysis, &[&claims, &full]);
    nearly_full.extend(workloads::once_full(analysis, &workloads));
    let deletions = deletions::examine(analysis, &[&claims, &workloads]);
    let resizes = resizes::examine(analysis, &[&claims, &workloads]);
    let stuck = with_releases(analysis, StageResult::merge([claims, full, workloads, deletions, resizes]));

    let waiting_claims = claims::count_waiting(analysis, &stuck);
    let (problems, exempted) = problems(analysis, stuck, nearly_full);
    Diagnosis {
        problems,
        exempted,
        gate: facts.gate.clone(),
        not_checked: facts.not_checked.iter().cloned().chain(other_clusters::not_checked(analysis)).collect(),
        scanned: scanned(facts),
        waiting_claims,
        waiting_pods,
        focus: facts.focus().cloned(),
        pinned_pods: drain::pinned_pods(analysis),
        upgrade: None,
    }
}

/// A snapshot may wait for a PVC. A restore or a clone may wait for a PVC or a snapshot.
fn unbound_claims(analysis: &Analysis<'_>) -> StageResult {
    let empty = claims::examine(analysis, None, &[]);
    let snapshots = snapshots::examine(analysis, &empty);
    let populated = claims::examine(analysis, Some(Origin::Populator), &[&empty]);
    let restored = claims::examine(analysis, Some(Origin::Snapshot), &[&empty, &snapshots, &populated]);
    let cloned = claims::examine(analysis, Some(Origin::Clone), &[&empty, &populated, &restored]);
    StageResult::merge([empty, snapshots, populated, restored, cloned])
}

/// Adds the releases and Applications that install the stuck storage. Helm and k3s wait only for storage. Flux and Argo
/// CD can wait for any object, so each of their stages gets everything that is known to be stuck.
fn with_releases(analysis: &Analysis<'_>, storage: StageResult) -> StageResult {
    let helm = helm::examine(analysis, &storage.blocked_by);
    let k3s = k3s::examine(analysis, &storage.blocked_by);
    let stages = [flux::examine, flux::blockers, flux::cycles, argo::examine];
    stages.iter().fold(StageResult::merge([storage, helm, k3s]), |stuck, stage| {
        let found = stage(analysis, &stuck);
        StageResult::merge([stuck, found])
    })
}

/// Returns the reported problems and the exempted problems.
fn problems(analysis: &Analysis<'_>, stuck: StageResult, others: Vec<Problem>) -> (Vec<Problem>, Vec<Problem>) {
    let is_in_scope = |id: &ObjectRef| analysis.owners.is_in_scope(id);
    let of_rule = |(id, finding)| advice::problem(id, finding, analysis);
    let mut exempted = stuck.exempted;
    let mut if_reported = |problem: Problem| {
        exempted.extend(problem.exemption.is_some().then(|| problem.clone()));
        problem.is_reported().then_some(problem)
    };
    let rest = analysis.findings.rest(&stuck.explained, analysis.cx).map(of_rule);
    let own = refusals::unreported(analysis, &stuck.explained_refusals)
        .into_iter()
        .chain(stuck.graph.into_problems())
        .chain(others);
    let mut problems: Vec<_> = rest.chain(own.filter_map(&mut if_reported)).collect();
    problems.retain_mut(|problem| narrow(problem, is_in_scope));
    problems.extend(retention::not_retained(analysis).into_iter().filter_map(&mut if_reported));
    problems.sort_by(|a, b| {
        (b.severity, b.blocked.len()).cmp(&(a.severity, a.blocked.len())).then_with(|| a.subject.cmp(&b.subject))
    });
    problems.splice(..0, gate::problem(analysis).and_then(if_reported));

    exempted.extend(analysis.findings.exempted().map(of_rule));
    exempted.retain(|problem| is_in_scope(&problem.subject));
    let key = |problem: &Problem| (problem.subject.clone(), problem.rule.id, problem.path.to_string());
    exempted.sort_by_cached_key(key);
    exempted.dedup_by_key(|problem| key(problem));
    if let Some(focus) = &analysis.focus {
        for list in [&mut problems, &mut exempted] {
            list.retain_mut(|problem| {
                let root = problem.subject.kind;
                focus.is_subject_of(problem) || narrow(problem, |id| focus.shows(root, id))
            });
        }
    }
    (problems, exempted)
}

/// Keeps the objects in scope and the chains that lead to them. Returns whether any object is left.
fn narrow(problem: &mut Problem, is_in_scope: impl Fn(&ObjectRef) -> bool) -> bool {
    let mut needed = HashSet::new();
    problem.blocked.reverse();
    problem.blocked.retain(|blocked| {
        let keep = is_in_scope(&blocked.subject) || needed.contains(&blocked.subject);
        needed.extend(keep.then(|| blocked.by.clone()));
        keep
    });
    problem.blocked.reverse();
    is_in_scope(&problem.subject) || !problem.blocked.is_empty()
}

fn scanned(facts: &Facts) -> Vec<(&'static str, usize)> {
    let is_in_scope = |object: &&Object| facts.is_in_scope(&object.meta().namespace);
    let stored = |kind| facts.cluster.store.all(kind).objects().iter().filter(is_in_scope).count();
    let records = facts.helm.0.keys().filter(|id| facts.is_in_scope(&id.namespace)).count();
    let installers = [Kind::HelmRelease, Kind::Kustomization, Kind::Application, Kind::K3sHelmChart];
    let own = [("PVC", stored(Kind::PersistentVolumeClaim)), (Kind::HelmRecord.name(), records)];
    own.into_iter().chain(installers.map(|kind| (kind.name(), stored(kind)))).collect()
}
