//! The PVC that a snapshot or a clone is taken of.

use crate::rules::placement::{Users, creating_set};
use crate::rules::prelude::*;
use crate::rules::shared::provisioner_names::installed;

/// What serves a PVC's PV, or will serve it.
pub enum Backend {
    Csi(String),
    NotCsi,
}

/// Looks at the PVC's PV, or at its class if it has no PV yet.
pub fn backend(claim: &Claim, cx: &Context<'_>) -> Option<Backend> {
    if let Some(volume) = volume_of(claim, cx) {
        return match volume.csi_driver() {
            Some(driver) => (!cx.value(driver).is_unknown()).then(|| Backend::Csi(driver.to_owned())),
            None => Some(Backend::NotCsi),
        };
    }
    let resolved = ResolvedClaim::of_claim(claim, cx);
    let class = resolved.provisioning(cx).filter(|class| !class.never_provisions())?;
    // No CSI driver has a slash in its name, and a redirected class's PVs keep the in-tree plugin's form.
    if class.class.provisioner.contains('/') {
        return Some(Backend::NotCsi);
    }
    csi_driver(&class, cx).map(|driver| Backend::Csi(driver.to_owned()))
}

/// The driver in the PVs of a class, where its provisioner is known to be one.
pub fn csi_driver<'a>(class: &ResolvedClass<'a>, cx: &Context<'_>) -> Option<&'a str> {
    let name = class.provisioner();
    (class.driver.is_some_and(Driver::is_csi) || installed(name, cx).present().is_some()).then_some(name)
}

fn volume_of(claim: &Claim, cx: &Context<'_>) -> Option<std::sync::Arc<Volume>> {
    match claim.spec.volume_name.as_str() {
        "" => reserved_volume(claim, cx).present(),
        name => cx.cluster.volume(name).present(),
    }
}

/// The driver of the PV that a snapshot is of.
pub fn snapshot_driver(snapshot: &VolumeSnapshot, cx: &Context<'_>) -> Option<String> {
    let claim = cx.cluster.claim(&snapshot.metadata.namespace, snapshot.source_claim()?).present()?;
    if let Backend::Csi(driver) = backend(&claim, cx)? { Some(driver) } else { None }
}

/// `Some` if the snapshot or PVC does not exist and nothing that we can see creates it. The text suggests a similar
/// name, or is empty.
pub fn absence(source: &ObjectRef, cx: &Context<'_>) -> Option<String> {
    let ObjectRef { kind, namespace, name } = source;
    let is_claim = *kind == Kind::PersistentVolumeClaim;
    if !cx.cluster.is_absent(*kind, namespace, name) || (is_claim && !creating_set(namespace, name, cx).is_absent()) {
        return None;
    }
    let hint = cx.cluster.likely_match(*kind, namespace, name);
    let chart_may_make_it = is_claim && cx.chart_may_make_in(namespace);
    (!hint.is_empty() || !chart_may_make_it).then_some(hint)
}

/// Why a PVC cannot be copied until someone acts, and the fix. The reason is the end of a sentence about the PVC.
pub fn unavailability(claim: &Claim, cx: &Context<'_>) -> Option<(&'static str, Fix)> {
    if claim.metadata.deletion_timestamp.is_some() {
        Some(("is being deleted", Fix::new("Name another source.")))
    } else if claim.status.phase == "Lost" {
        Some(("has lost its PV", Fix::in_cluster("Restore its PersistentVolume, or name another source.")))
    } else if awaits_pod_in_vain(claim, cx) {
        let fix = Fix::in_cluster("Run a pod that uses the source, or name a source that is Bound.");
        Some(("is not Bound: its class waits for a pod, and no workload uses it", fix))
    } else {
        None
    }
}

fn awaits_pod_in_vain(claim: &Claim, cx: &Context<'_>) -> bool {
    let meta = &claim.metadata;
    let has_begun = claim.is_bound()
        || !claim.spec.volume_name.is_empty()
        || meta.annotation("volume.kubernetes.io/selected-node").is_some();
    if has_begun || cx.more_may_follow() {
        return false;
    }
    let users = Users::of(&meta.namespace, &meta.name, cx);
    users.is_complete
        && users.workloads.is_empty()
        && ResolvedClaim::of_claim(claim, cx).class.present().is_some_and(|class| class.binds_late())
        && reserved_volume(claim, cx).is_absent()
}
