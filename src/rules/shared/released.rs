//! A volume whose PVC was deleted, and that still has its data.

use std::sync::Arc;

use serde_json::json;

use crate::rules::prelude::*;

/// The Released volume that an earlier PVC of this name had, and that Kubernetes keeps.
pub fn left_by_earlier(claim: &Claim, cx: &Context<'_>) -> Option<Arc<Volume>> {
    let released =
        cx.cluster.for_advice().filtered(Kind::PersistentVolume, Filter::ReleasedFrom, "", &claim.metadata.name);
    released.find(|volume: &Volume| volume.names(claim) && volume.is_retained()).present()
}

/// Reserves the volume for the claim. `doctor --fix` leaves this to the user, who knows whose data it is.
pub fn reuse(volume: &Volume, claim: &Claim) -> Fix {
    let old = volume.spec.claim_ref.as_ref().map_or("", |to| &to.uid);
    // The test makes a second run fail, which would otherwise unbind the new claim.
    let mut patch = vec![json!({"op": "test", "path": "/spec/claimRef/uid", "value": old})];
    let mut lead = String::from("To give the PVC that data, reserve the volume for it");
    if !volume.is_retained() {
        patch.push(json!({"op": "add", "path": "/spec/persistentVolumeReclaimPolicy", "value": "Retain"}));
        lead += " before it is deleted, and leave it at Retain";
    }
    patch.push(json!({"op": "remove", "path": "/spec/claimRef/uid"}));
    if !volume.names(claim) {
        let names = [("namespace", &claim.metadata.namespace), ("name", &claim.metadata.name)];
        let known = names.into_iter().filter(|(_, name)| !name.is_empty());
        patch.extend(
            known.map(|(key, name)| json!({"op": "add", "path": format!("/spec/claimRef/{key}"), "value": name})),
        );
    }
    let patch = json!(patch).to_string();
    Fix::run(lead, [Command::kubectl(["patch", "pv", &volume.metadata.name, "--type", "json", "-p", &patch])])
}
