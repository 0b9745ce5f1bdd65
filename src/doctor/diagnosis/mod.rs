//! From facts to root causes. Nothing here does I/O.
//!
//! The rules run first. Each later stage adds what is stuck to a graph, with a cause of its own or waiting for
//! another object, and takes the findings that it used, so that no fault is reported twice.

mod analysis;
mod argo;
mod attachments;
mod changes;
mod claim_remedies;
mod claims;
mod class_faults;
mod class_remedies;
mod deletions;
mod findings;
mod flux;
mod flux_build;
mod flux_errors;
mod flux_failure;
mod flux_health;
mod flux_wordings;
mod gate;
mod graph;
mod helm;
mod k3s;
mod other_clusters;
mod owners;
mod ownership;
#[cfg(test)]
mod ownership_tests;
mod pod_errors;
mod pods;
mod refusals;
mod released;
mod remedies;
mod resizes;
mod snapshots;
mod symptoms;
#[cfg(test)]
mod tests;
mod volume_faults;
mod volumes;
mod workloads;

use std::collections::HashSet;

use self::analysis::Analysis;
pub use self::owners::release_of_k3s;
use super::facts::Facts;
use super::problem::{Diagnosis, Problem};
use crate::engine::{Config, Engine};
use crate::model::{Kind, ObjectRef, Origin};
use crate::rules::Stage;

/// `now` is in seconds since 1970.
pub fn diagnose(facts: &Facts, config: &Config, now: i64) -> Diagnosis {
    let mut engine = Engine::new(config, facts, facts.version, Stage::Stored, now);
    engine.cx.is_for_tenants = facts.is_for_tenants;
    let mut analysis = Analysis::new(facts, &engine);

    // A snapshot may wait for a PVC, and a restore or a clone for either.
    let mut unexplained = claims::examine(&mut analysis, None);
    snapshots::examine(&mut analysis);
    for origin in [Origin::Populator, Origin::Snapshot, Origin::Clone] {
        unexplained.extend(claims::examine(&mut analysis, Some(origin)));
    }
    let waiting_pods = workloads::examine(&mut analysis);
    deletions::examine(&mut analysis);
    resizes::examine(&mut analysis);
    helm::examine(&mut analysis);
    k3s::examine(&mut analysis);
    flux::examine(&mut analysis);
    argo::examine(&mut analysis);
    let waiting_claims = unexplained.iter().filter(|id| !analysis.graph.has(id)).count();

    let graph = std::mem::take(&mut analysis.graph);
    let rest = analysis.findings.rest(analysis.cx).map(|(id, finding)| remedies::problem(id, finding, &analysis));
    let own = refusals::unreported(&analysis).into_iter().chain(graph.into_problems());
    let mut problems: Vec<_> = rest.chain(own.filter_map(|problem| analysis.apply_policy(problem, &[]))).collect();
    problems.retain_mut(|problem| narrow(problem, |id| analysis.owners.is_in_scope(id, facts)));
    problems.extend(volumes::not_retained(&analysis));
    problems.sort_by(|a, b| {
        (b.severity, b.blocked.len()).cmp(&(a.severity, a.blocked.len())).then_with(|| a.subject.cmp(&b.subject))
    });
    problems.splice(..0, gate::problem(&facts.gate).and_then(|problem| analysis.apply_policy(problem, &[])));
    Diagnosis {
        problems,
        exempted: exempted(&analysis),
        gate: facts.gate.clone(),
        not_checked: facts.not_checked.iter().cloned().chain(other_clusters::not_checked(&analysis)).collect(),
        scanned: scanned(facts),
        waiting_claims,
        waiting_pods,
    }
}

/// Those in scope, each once.
fn exempted(analysis: &Analysis<'_>) -> Vec<Problem> {
    let of_rules = analysis.findings.exempted().map(|(id, finding)| remedies::problem(id, finding, analysis));
    let mut all: Vec<_> = analysis.exempted.take().into_iter().chain(of_rules).collect();
    all.retain(|problem| analysis.owners.is_in_scope(&problem.subject, analysis.facts));
    all.sort_by(|a, b| (&a.subject, a.rule.id, &a.path).cmp(&(&b.subject, b.rule.id, &b.path)));
    all.dedup_by(|a, b| (&a.subject, a.rule.id, &a.path) == (&b.subject, b.rule.id, &b.path));
    all
}

/// Keeps the objects in scope and the chains that lead to them, and tells whether there are any.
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
    let stored = |kind| {
        facts
            .cluster
            .store
            .all(kind)
            .objects()
            .iter()
            .filter(|object| facts.is_in_scope(&object.meta().namespace))
            .count()
    };
    let records = facts.helm.0.keys().filter(|id| facts.is_in_scope(&id.namespace)).count();
    let installers = [Kind::HelmRelease, Kind::Kustomization, Kind::Application, Kind::K3sHelmChart];
    let own = [("PVC", stored(Kind::PersistentVolumeClaim)), (Kind::HelmRecord.name(), records)];
    own.into_iter().chain(installers.map(|kind| (kind.name(), stored(kind)))).collect()
}
