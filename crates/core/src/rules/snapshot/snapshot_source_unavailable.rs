use crate::rules::prelude::*;
use crate::rules::shared::cautions::KEEP_SNAPSHOT;
use crate::rules::shared::source_claim::{Backend, absence, backend, unavailability};

pub static RULE: Rule = Rule {
    id: "snapshot-source-unavailable",
    summary: "No snapshot can be taken of the PVC",
    severities: Severities::Warn,
    effect: Effect::SnapshotNotReady,
    traits: &[],
    explanation: "The snapshot controller needs a Bound PVC with a CSI volume. The PVC that the snapshot names is \
        missing, is being deleted, is Lost, waits for a pod that no workload creates, or has a PV that is not a CSI \
        volume. A PV of an in-tree plugin does not count as a CSI volume, even if CSI migration serves it.",
    example: Example(&[
        SNAPSHOT_SETUP,
        SNAPSHOT,
        "  source: {persistentVolumeClaimName: date} # bad\n  source: {persistentVolumeClaimName: data} # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Snapshot(check)];

fn check(snapshot: &VolumeSnapshot, cx: &Context<'_>, out: &mut Findings<'_>) {
    // Once the snapshot has a VolumeSnapshotContent, the controller no longer reads the PVC.
    let Some(name) = snapshot.source_claim().filter(|_| snapshot.content_name().is_none()) else { return };
    let source = ObjectRef::new(Kind::PersistentVolumeClaim, &snapshot.metadata.namespace, name);
    if let Some((problem, fix)) = problem(&source, cx) {
        let message = format!("No snapshot can be taken, as the PVC {} {problem}", text::quoted(name));
        out.warn(path!["spec", "source", "persistentVolumeClaimName"], message, fix.or(KEEP_SNAPSHOT))
            .involving(source);
    }
}

fn problem(source: &ObjectRef, cx: &Context<'_>) -> Option<(String, Fix)> {
    if let Some(hint) = absence(source, cx) {
        return Some((format!("does not exist.{hint}"), "Name a PVC in the snapshot's own namespace.".into()));
    }
    let claim = cx.cluster.claim(&source.namespace, &source.name).present()?;
    if let Some(Backend::NotCsi) = backend(&claim, cx) {
        let fix = "Back up its files instead, or copy them to a PVC of a CSI driver that takes snapshots.";
        return Some(("is not on a CSI volume.".into(), fix.into()));
    }
    unavailability(&claim, cx).map(|(state, fix)| (format!("{state}."), fix))
}
