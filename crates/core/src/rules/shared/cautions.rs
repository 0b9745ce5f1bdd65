//! What to add to a fix that changes an immutable field. Kubernetes refuses such a change to a stored object, and a
//! forced apply then deletes the object and creates it again.

use crate::rules::prelude::*;

pub const KEEP_CLAIM: &str = "If the PVC exists already, make the change in a new PVC with another name. Keep the old \
    PVC until its data is copied. A forced apply of this change deletes the old PVC.";
pub const KEEP_TEMPLATES: &str = "If the StatefulSet exists already, make the change in a new StatefulSet with \
    another name. Keep the old one until its data is copied. A forced apply of this change can delete its PVCs.";
pub const KEEP_VOLUME: &str = "If the PV exists already, set its persistentVolumeReclaimPolicy to Retain, and make \
    the change in a new PV and PVC with other names. A forced apply of this change deletes the old PV and PVC.";
pub const KEEP_SNAPSHOT: &str = "If the snapshot exists already, leave it as it is, and make the change in a new \
    snapshot with another name. A forced apply of this change deletes the old snapshot.";
pub const KEEP_RELEASE: &str = "If the release is installed already, copy its data before you make this setting take \
    effect. An upgrade deletes a PVC that the chart no longer renders, and a forced apply can delete a PVC that has \
    changed.";

/// For a mistake that the manifest of a working PVC can have, such as naming a snapshot that has since been deleted.
/// Where the stored PVC is known, these rules run only while it is not bound.
pub fn if_claim_exists(finding: &mut Finding, resolved: &ResolvedClaim<'_>, cx: &Context<'_>) {
    if cx.is_as_written() && !resolved.claim.is_stored() {
        finding.fix.alternatives.push(if resolved.is_template { KEEP_TEMPLATES } else { KEEP_CLAIM }.into());
    }
}

/// For the findings on a hand-written PV, whose storage usually has data before the PV is created.
pub fn if_volume_exists(findings: &mut [Finding], cx: &Context<'_>) {
    // The PV's access modes can change, but those of its PVC cannot.
    let is_fixed = |field: &str| {
        ["csi", "volumeMode", "nodeAffinity", "accessModes"].contains(&field) || Volume::PLUGINS.contains(&field)
    };
    // `doctor` gives the steps for a stored PV.
    for finding in findings.iter_mut().filter(|_| !cx.is_applied()) {
        if finding.path.keys().nth(1).is_some_and(is_fixed) {
            finding.fix.alternatives.push(KEEP_VOLUME.into());
        }
    }
}
