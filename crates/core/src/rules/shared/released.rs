//! A PV whose PVC was deleted, and that still has its data.

use crate::rules::prelude::*;

/// The Released PVs that earlier PVCs of this name had, and that Kubernetes keeps. The oldest is first.
pub fn left_by_earlier(claim: &Claim, cx: &Context<'_>) -> Vec<Arc<Volume>> {
    let released =
        cx.cluster.for_advice().filtered(Kind::PersistentVolume, Filter::ReleasedFrom, "", &claim.metadata.name);
    let is_left = |volume: &&Arc<Volume>| {
        volume.names(claim) && volume.is_retained() && volume.metadata.deletion_timestamp.is_none()
    };
    let mut left: Vec<_> = released.objects().iter().filter_map(Volume::of).filter(is_left).cloned().collect();
    left.sort_by_cached_key(|volume| (volume.metadata.created(), volume.metadata.name.clone()));
    left
}

/// Reserves the PV for the PVC. `doctor --fix` leaves this to the user, who knows whose data it is.
pub fn reuse(volume: &Volume, claim: &Claim) -> Fix {
    let hurry = if volume.is_retained() { "" } else { " before it is deleted" };
    let restore = match volume.names(claim) {
        true => Command::ours("restore", &volume_ref(volume), []),
        false => Command::ours("restore", &volume_ref(volume), ["--to", &claim.metadata.name])
            .in_namespace(&claim.metadata.namespace),
    };
    Fix::run(format!("To give the PVC that data, reserve the PV for it{hurry}"), [restore])
}
