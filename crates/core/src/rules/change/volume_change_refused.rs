use super::difference::{self, Difference};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "volume-change-refused",
    summary: "Kubernetes rejects this change to a stored PersistentVolume",
    severities: Severities::DenyOrWarn,
    effect: Effect::ApplyFails,
    traits: &[Trait::RefusedAsInvalid],
    explanation: "You cannot change the source or the `volumeMode` of a stored PV. Once they are set, you also cannot \
        change its `nodeAffinity` or remove its VolumeAttributesClass. Its size, access modes, StorageClass, mount \
        options and reclaim policy may change. The feature gate MutablePVNodeAffinity lets `nodeAffinity` change. \
        This feature gate is alpha and off from Kubernetes 1.35 to 1.37. On later versions, a change to \
        `nodeAffinity` is only a warning.",
    example: Example(&[
        STORED,
        VOLUME,
        "  capacity: {storage: 10Gi}\n",
        NFS,
        "---\n",
        VOLUME,
        "  capacity: {storage: 20Gi}
  nfs: {server: nas.example.com, path: /shop} # bad
  nfs: {server: files.example.com, path: /shop} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Update(check)];

/// The newest version that is known to have MutablePVNodeAffinity off by default.
const AFFINITY_FIXED_UNTIL: Version = Version { minor: 37 };

const FIX: &str = "Keep the stored value, or create a PV and a PVC under new names and point the workload at them. \
    First set persistentVolumeReclaimPolicy: Retain on the old PV, or its storage can be deleted with the old PVC.";

fn check(update: &Update<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some((stored, _)) = update.of::<Volume>() else { return };
    let changes = |field| difference::in_field(update, path!["spec", field], cx);
    let mut source: Vec<_> = Volume::PLUGINS.into_iter().chain(["csi"]).flat_map(changes).collect();
    // `controllerExpandSecretRef` may be set once, so that older PVs can grow.
    if update.stored_json["spec"]["csi"]["controllerExpandSecretRef"].is_null() {
        source.retain(|change| change.path.keys().all(|key| key != "controllerExpandSecretRef"));
    }
    let mut affinity = if stored.node_affinity().is_some() { changes("nodeAffinity") } else { Vec::new() };
    affinity.retain(|change| !renames_beta_label(change));
    let mut attributes_class = changes("volumeAttributesClassName");
    attributes_class.retain(|change| change.new.is_none());
    for (differences, is_certain) in [
        (source, true),
        (changes("volumeMode"), true),
        (attributes_class, true),
        (affinity, cx.version <= AFFINITY_FIXED_UNTIL),
    ] {
        if let Some((path, message)) = difference::refusal(&differences, Kind::PersistentVolume) {
            out.add(Severity::deny_if(is_certain), path, message, FIX);
        }
    }
}

/// Newer versions of Kubernetes allow a beta node label to be replaced by its successor.
fn renames_beta_label(change: &Difference) -> bool {
    let Some((old, new)) = change.old.as_ref().zip(change.new.as_ref()) else { return false };
    let name = |label: &str| label.rsplit_once('/').map(|(_, name)| name.to_owned());
    change.key() == "key" && old.contains("beta.kubernetes.io/") && name(old) == name(new)
}
