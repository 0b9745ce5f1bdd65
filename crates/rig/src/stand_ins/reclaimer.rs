//! The provisioner's other half: it keeps its finalizer in step with the reclaim policy, and deletes Released PVs.

use serde_json::{Value, json};

use super::Disks;
use crate::{Fields, Listing};

pub const FINALIZER: &str = "external-provisioner.volume.kubernetes.io/finalizer";

pub fn pass(cluster: &Listing<'_>, drivers: &[String], disks: &Disks) {
    for volume in cluster.all("PersistentVolume") {
        if !drivers.iter().any(|served| served == volume.text("/spec/csi/driver")) {
            continue;
        }
        let is_held = volume.items("/metadata/finalizers").iter().any(|name| name == FINALIZER);
        let is_deleted = volume["metadata"]["deletionTimestamp"].is_string();
        match (volume.text("/spec/persistentVolumeReclaimPolicy"), volume.text("/status/phase")) {
            ("Delete", "Bound") if !is_held && !is_deleted => set_finalizer(cluster, volume, true),
            // Like the real provisioner, it acts on the state that it last saw, and sets no precondition.
            ("Delete", "Released") if is_held || !is_deleted => {
                disks.remove(volume.text("/spec/csi/volumeHandle"));
                let deleted = cluster.api.delete(volume);
                if is_held && deleted.success() {
                    set_finalizer(cluster, &deleted.json(), false);
                }
            }
            ("Retain" | "Recycle", _) if is_held => set_finalizer(cluster, volume, false),
            _ => {}
        }
    }
}

fn set_finalizer(cluster: &Listing<'_>, volume: &Value, is_wanted: bool) {
    let others =
        volume.items("/metadata/finalizers").iter().filter_map(Value::as_str).filter(|name| *name != FINALIZER);
    let finalizers: Vec<_> = others.chain(is_wanted.then_some(FINALIZER)).collect();
    let metadata = json!({"finalizers": finalizers, "resourceVersion": volume["metadata"]["resourceVersion"]});
    cluster.api.patch(volume, &json!({"metadata": metadata}));
}
