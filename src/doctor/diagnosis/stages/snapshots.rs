//! Why a VolumeSnapshot does not become ready.

use super::prelude::*;
use crate::cluster::events::is_write_conflict;
use crate::doctor::facts::Progress;
use crate::model::VolumeSnapshot;
use crate::rules::stuck::snapshot_not_ready;

pub fn examine(analysis: &Analysis<'_>, claims: &StageResult) -> StageResult {
    let mut out = Builder::new(analysis, &[claims]);
    for (id, progress) in analysis.facts.unsettled.of_kind(Kind::VolumeSnapshot) {
        if let Some(stored) = analysis.object(id).filter(|stored| stored.meta().deletion_timestamp.is_none())
            && let Some(snapshot) = stored.as_a()
        {
            examine_snapshot(id, snapshot, progress, &mut out);
        }
    }
    out.result
}

fn examine_snapshot(id: &ObjectRef, snapshot: &VolumeSnapshot, progress: &Progress, out: &mut Builder<'_>) {
    let analysis = out.analysis;
    let is_cause = |finding: &Finding| finding.effect == Effect::SnapshotNotReady;
    let status = progress.status.as_ref();
    let error = snapshot.error().filter(|error| !is_write_conflict(error));
    let source = snapshot.source_claim().map(|name| ObjectRef::new(Kind::PersistentVolumeClaim, &id.namespace, name));
    let is_stuck = |source: &&ObjectRef| out.is_stuck(source);
    if let Some(source) = source.as_ref().filter(is_stuck) {
        out.explain(id, |finding| finding.related.contains(source));
        return out.add_wait(id, source, "not ready, as it is a snapshot of that PVC");
    }
    // After the driver has taken the snapshot, an upload can take hours.
    let is_cut = status.is_some_and(|status| status.creation_time.is_some());
    let patience = if status.is_some() { SLOW_SECONDS } else { GRACE_SECONDS };
    if error.is_none() && (is_cut || analysis.engine.age(&snapshot.metadata) < patience) {
        return;
    }
    let problem = match out.take_cause(id, is_cause) {
        Some(problem) => problem,
        None if analysis.findings.has(id, is_cause) => return,
        None => {
            let (cause, advice) = match (error, status) {
                (Some(_), _) => ("it has failed", "Fix the cause in the error. The snapshot is retried automatically."),
                (None, Some(_)) => ("its driver has not answered", "Make sure that the driver's snapshotter runs."),
                (None, None) => ("no controller has looked at it", "Install or start the snapshot controller."),
            };
            analysis
                .error(&snapshot_not_ready::RULE, id, format!("The snapshot is not ready: {cause}."))
                .with_details(advice, id)
        }
    };
    let evidence = error.map(|error| format!("Its status says: {}", analysis.quote(error, source)));
    out.report(problem.with_evidence(evidence));
}
