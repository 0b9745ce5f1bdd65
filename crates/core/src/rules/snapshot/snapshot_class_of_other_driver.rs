use crate::rules::prelude::*;
use crate::rules::shared::snapshot_classes::{choice, class_of};
use crate::rules::shared::source_claim::snapshot_driver;

pub static RULE: Rule = Rule {
    id: "snapshot-class-of-other-driver",
    summary: "The VolumeSnapshotClass and the PV of the snapshot's PVC have different drivers",
    severities: Severities::Warn,
    effect: Effect::SnapshotNotReady,
    traits: &[],
    explanation: "The snapshot controller passes the PV to the class's driver, which does not know that PV. Once the \
        snapshot has a VolumeSnapshotContent, changing its class has no effect. Take a new snapshot instead.",
    example: Example(&[
        SNAPSHOT_SETUP,
        "---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotClass
metadata: {name: auto-mode}
driver: ebs.csi.eks.amazonaws.com
deletionPolicy: Retain
",
        SNAPSHOT,
        "  source: {persistentVolumeClaimName: data}
  volumeSnapshotClassName: auto-mode # bad
  volumeSnapshotClassName: ebs # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Snapshot(check)];

fn check(snapshot: &VolumeSnapshot, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(class) = class_of(snapshot, cx).filter(|class| !class.driver.is_empty()) else { return };
    let Some(driver) = snapshot_driver(snapshot, cx).filter(|driver| *driver != class.driver) else { return };
    let id = ObjectRef::of(Kind::VolumeSnapshotClass, &class.metadata);
    let (has, needs) = (text::quoted(&class.driver), text::quoted(&driver));
    let message = format!("The {id} has the driver {has}, but the PVC's PV belongs to {needs}.");
    let anew = if snapshot.content_name().is_some() { "Take a new snapshot under another name. " } else { "" };
    out.warn(path!["spec", "volumeSnapshotClassName"], message, format!("{anew}{}", choice(snapshot, cx)))
        .involving(id);
}
