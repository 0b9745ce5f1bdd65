use crate::rules::prelude::*;
use crate::rules::shared::cautions::KEEP_SNAPSHOT;

pub static RULE: Rule = Rule {
    id: "snapshot-content-unavailable",
    summary: "The snapshot's VolumeSnapshotContent is missing, or does not match the snapshot",
    severities: Severities::Warn,
    effect: Effect::SnapshotNotReady,
    traits: &[],
    explanation: "A snapshot and its VolumeSnapshotContent must name each other. To be imported, a \
        VolumeSnapshotContent needs a `snapshotHandle`. The webhook does not warn about a missing \
        VolumeSnapshotContent, because backup tools create it after the snapshot.",
    example: Example(&[
        "apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotContent
metadata: {name: imported}
spec:
  driver: ebs.csi.aws.com
  deletionPolicy: Retain
  source: {snapshotHandle: snap-0123456789abcdef0}
  volumeSnapshotRef: {name: nightly, namespace: default} # bad
  volumeSnapshotRef: {name: nightly, namespace: shop} # good
",
        SNAPSHOT,
        "  source: {volumeSnapshotContentName: imported}\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Snapshot(check)];

fn check(snapshot: &VolumeSnapshot, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(name) = snapshot.content_name() else { return };
    let id = ObjectRef::new(Kind::VolumeSnapshotContent, "", name);
    let is_import = !snapshot.spec.source.volume_snapshot_content_name.is_empty();
    let problem = match cx.cluster.get::<VolumeSnapshotContent>(id.kind, "", name) {
        Known::Present(content) => mismatch(snapshot, &content, is_import, cx),
        Known::Absent if !cx.more_may_follow() => {
            Some(format!("does not exist.{}", cx.cluster.likely_match(id.kind, "", name)))
        }
        _ => None,
    };
    let Some(problem) = problem else { return };
    let (path, fix) = if is_import {
        let fix = "Name a VolumeSnapshotContent that has source.snapshotHandle, and a volumeSnapshotRef with this \
            snapshot's name and namespace and no uid. Give a new one deletionPolicy: Retain, so that deleting it \
            keeps the data.";
        (path!["spec", "source", "volumeSnapshotContentName"], Fix::in_cluster(fix).or(KEEP_SNAPSHOT))
    } else {
        (path!["status", "boundVolumeSnapshotContentName"], Fix::in_cluster("Take a new snapshot under another name."))
    };
    out.warn(path, format!("The snapshot cannot become ready, as the {id} {problem}"), fix).involving(id);
}

fn mismatch(
    snapshot: &VolumeSnapshot,
    content: &VolumeSnapshotContent,
    is_import: bool,
    cx: &Context<'_>,
) -> Option<String> {
    let (own, to) = (&snapshot.metadata, &content.spec.volume_snapshot_ref);
    if to.name.is_empty() || cx.any_unknown([&*own.name, &own.namespace, &to.name, &to.namespace]) {
        return None;
    }
    // A file that has the status but no UID may be the very snapshot that the content is bound to.
    let may_be_bound = own.uid.is_empty() && !snapshot.status.bound_volume_snapshot_content_name.is_empty();
    if cx.hides(&to.namespace, own) {
        Some("is reserved for a snapshot in another namespace.".into())
    } else if to.name != own.name || !same_namespace(&to.namespace, &own.namespace) {
        Some(format!("has a volumeSnapshotRef to {}.", text::qualified(&to.namespace, &to.name)))
    } else if !to.uid.is_empty() && to.uid != own.uid && !may_be_bound {
        Some("still has the uid of an earlier snapshot of this name in its volumeSnapshotRef.".into())
    } else {
        let is_dynamic = !content.spec.source.volume_handle.is_empty();
        (is_import && is_dynamic)
            .then(|| "has a volumeHandle, and only one with a snapshotHandle can be imported.".into())
    }
}
