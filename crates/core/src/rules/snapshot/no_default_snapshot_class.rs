use crate::rules::prelude::*;
use crate::rules::shared::ownership::lasting;
use crate::rules::shared::snapshot_classes::{choice, of_driver};
use crate::rules::shared::source_claim::snapshot_driver;

pub static RULE: Rule = Rule {
    id: "no-default-snapshot-class",
    summary: "The snapshot names no VolumeSnapshotClass, and its driver has no default class or several",
    severities: Severities::Warn,
    effect: Effect::SnapshotNotReady,
    traits: &[],
    explanation: "The snapshot controller looks for a VolumeSnapshotClass that has the PV's driver and the annotation \
        `snapshot.storage.kubernetes.io/is-default-class: \"true\"`. There must be exactly one. Unlike with \
        StorageClasses, two defaults fail just as no default does.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        TEN_GI,
        SNAPSHOT,
        "  source: {persistentVolumeClaimName: data}
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotClass
driver: ebs.csi.aws.com
deletionPolicy: Retain
metadata:
  name: ebs
  annotations: {snapshot.storage.kubernetes.io/is-default-class: \"true\"} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Snapshot(check)];

fn check(snapshot: &VolumeSnapshot, cx: &Context<'_>, out: &mut Findings<'_>) {
    if snapshot.spec.volume_snapshot_class_name.is_some() || snapshot.content_name().is_some() {
        return;
    }
    let Some(driver) = snapshot_driver(snapshot, cx) else { return };
    let answer = of_driver(&driver, cx);
    let classes: Vec<&SnapshotClass> = answer.iter().collect();
    let defaults: Vec<_> =
        classes.iter().filter(|class| class.is_default()).map(|class| &*class.metadata.name).collect();
    let (problem, fix) = match (&defaults[..], &classes[..]) {
        ([], [only]) if answer.complete => {
            let class = ObjectRef::of(Kind::VolumeSnapshotClass, &only.metadata);
            let fix = Fix::run(
                "Make the driver's only class the default",
                [Command::annotate(&class, DEFAULT_SNAPSHOT_MARKER, "true")],
            );
            let fix = lasting(fix, cx).or("Or set volumeSnapshotClassName.");
            ("no default VolumeSnapshotClass".to_owned(), fix)
        }
        ([], _) if answer.complete => ("no default VolumeSnapshotClass".to_owned(), choice(snapshot, cx).into()),
        ([_, _, ..], _) => (
            format!("several default VolumeSnapshotClasses: {}", text::listed(defaults.iter().copied())),
            Fix::in_cluster(format!(
                "Remove the annotation {DEFAULT_SNAPSHOT_MARKER} from all but one, or set volumeSnapshotClassName."
            )),
        ),
        _ => return,
    };
    let message = format!(
        "The snapshot is not taken: it names no class, and the driver {} has {problem}.",
        text::quoted(&driver)
    );
    out.warn(path!["spec", "volumeSnapshotClassName"], message, fix);
}
