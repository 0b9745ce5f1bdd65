use crate::rules::prelude::*;
use crate::rules::shared::snapshot_classes::choice;

pub static RULE: Rule = Rule {
    id: "snapshot-class-not-found",
    summary: "The snapshot names a VolumeSnapshotClass that does not exist",
    severities: Severities::Warn,
    effect: Effect::SnapshotNotReady,
    traits: &[],
    explanation: "The snapshot controller waits until the class exists, even for a snapshot that imports an existing \
        VolumeSnapshotContent.",
    example: Example(&[
        SNAPSHOT_SETUP,
        SNAPSHOT,
        "  source: {persistentVolumeClaimName: data}
  volumeSnapshotClassName: gp3 # bad
  volumeSnapshotClassName: ebs # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Snapshot(check), Check::NamedClass(check_named)];

fn check(snapshot: &VolumeSnapshot, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(name) = &snapshot.spec.volume_snapshot_class_name else { return };
    let class = ObjectRef::new(Kind::VolumeSnapshotClass, "", name);
    if let Some(message) = absence(&class, cx) {
        out.warn(path!["spec", "volumeSnapshotClassName"], message, choice(snapshot, cx)).involving(class);
    }
}

fn check_named(NamedClass { class, path }: &NamedClass, cx: &Context<'_>, out: &mut Findings<'_>) {
    if let Some(message) = absence(class, cx) {
        out.warn(path.clone(), message, "Create the class, or name one that exists.").involving(class.clone());
    }
}

fn absence(class: &ObjectRef, cx: &Context<'_>) -> Option<String> {
    (class.kind == Kind::VolumeSnapshotClass && cx.cluster.is_absent(class.kind, "", &class.name)).then(|| {
        let hint = cx.cluster.likely_match(class.kind, "", &class.name);
        format!("There is no {class}, so the snapshot is not ready until the class is created.{hint}")
    })
}
