//! Why a VolumeSnapshot does not become ready.

use super::analysis::{Analysis, GRACE_SECONDS, SLOW_SECONDS};
use super::remedies;
use crate::cluster::events::is_write_conflict;
use crate::doctor::facts::Progress;
use crate::doctor::problem::Problem;
use crate::model::{Kind, ObjectRef, VolumeSnapshot};
use crate::rules::stuck::snapshot_not_ready;
use crate::rules::{Command, Effect, Finding};

pub fn examine(analysis: &mut Analysis<'_>) {
    for (id, progress) in analysis.facts.unsettled.of_kind(Kind::VolumeSnapshot) {
        if let Some(stored) = analysis.object(id).filter(|stored| stored.meta().deletion_timestamp.is_none())
            && let Some(snapshot) = stored.as_a()
        {
            examine_snapshot(id, snapshot, progress, analysis);
        }
    }
}

fn examine_snapshot(id: &ObjectRef, snapshot: &VolumeSnapshot, progress: &Progress, analysis: &mut Analysis<'_>) {
    let is_cause = |finding: &Finding| finding.effect == Effect::SnapshotNotReady;
    let status = progress.status.as_ref();
    let error = snapshot.error().filter(|error| !is_write_conflict(error));
    let source = snapshot.source_claim().map(|name| ObjectRef::new(Kind::PersistentVolumeClaim, &id.namespace, name));
    let is_stuck = |source: &&ObjectRef| analysis.graph.has(source);
    if let Some(source) = source.as_ref().filter(is_stuck) {
        analysis.findings.discard(id, |finding| finding.related.contains(source));
        return analysis.graph.add_wait(id, source, "not ready, as it is a snapshot of that PVC", Vec::new());
    }
    // Once the driver has cut it, an upload can take hours.
    let is_cut = status.is_some_and(|status| status.creation_time.is_some());
    let patience = if status.is_some() { SLOW_SECONDS } else { GRACE_SECONDS };
    if error.is_none() && (is_cut || analysis.engine.age(&snapshot.metadata) < patience) {
        return;
    }
    let problem = match analysis.findings.take(id, is_cause) {
        Some(finding) => remedies::root_cause(id, &finding, analysis),
        None if analysis.findings.on(id).any(|judged| is_cause(&judged.finding)) => return,
        None => {
            let (cause, advice) = match (error, status) {
                (Some(_), _) => ("it has failed", "Correct what the error names; the snapshot is retried by itself."),
                (None, Some(_)) => ("its driver has not answered", "Make sure that the driver's snapshotter runs."),
                (None, None) => ("no controller has looked at it", "Install or start the snapshot controller."),
            };
            Problem::error(&snapshot_not_ready::RULE, id, format!("The snapshot is not ready: {cause}."))
                .fix(format!("{advice} For its details:"), [Command::on("describe", id)])
        }
    };
    let evidence = error.map(|error| format!("Its status says: {}", analysis.quote(error, source)));
    analysis.report(problem.with_evidence(evidence));
}
