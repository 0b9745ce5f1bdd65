//! `doctor --kube-version`: the findings that a later Kubernetes adds. Pods that run today do not disprove them.

use super::advice;
use super::analysis::Analysis;
use crate::doctor::facts::Facts;
use crate::doctor::problem::{Problem, Upgrade};
use crate::model::Version;
use crate::prelude::*;
use crate::rules::Stage;

pub fn diagnose_upgrade(facts: &Facts, config: &Config, now: i64, version: Version) -> Upgrade {
    let [before, after] =
        [facts.version, version].map(|version| Engine::new(config, facts, version, Stage::Stored, now));
    let (analysis, mut problems) = (Analysis::new(facts, &after), Vec::new());
    for kind in Kind::listed() {
        for stored in facts.cluster.store.all(kind).objects() {
            let (id, object) = (stored.reference(), as_judged(stored));
            let mut added = after.judge(&object);
            added.retain(|finding| finding.is_reported() && finding.effect != Effect::Unnoticed);
            // A class has no namespace, and serves every namespace.
            let is_shown =
                (kind == Kind::StorageClass || analysis.owners.is_in_scope(&id)) && analysis.is_in_focus(&id);
            if added.is_empty() || !is_shown {
                continue;
            }
            let known = before.judge(&object);
            added.retain(|finding| known.iter().all(|known| known.identity() != finding.identity()));
            problems.extend(added.iter().map(|finding| problem(&object, finding, version, &analysis)));
        }
    }
    Upgrade { version, problems }
}

/// The rules skip a PV that a provisioner created, because it was right at that time. But an upgrade can remove its
/// plugin, so here it counts as hand-written.
fn as_judged(stored: &Object) -> Object {
    let mut object = stored.clone();
    if let Body::Volume(volume) = &mut object.body
        && volume.plugin().is_some()
    {
        Arc::make_mut(volume).forget_provisioner();
    }
    object
}

fn problem(object: &Object, finding: &Finding, version: Version, analysis: &Analysis<'_>) -> Problem {
    let mut problem = advice::root_cause(&object.reference(), finding, analysis);
    problem.finding.message = format!("After an upgrade to Kubernetes {version}: {}", finding.message);
    let claim = object.as_a().and_then(Volume::claim);
    problem.with_evidence(claim.map(|claim| format!("Its PVC is {}.", text::qualified(&claim.namespace, &claim.name))))
}
