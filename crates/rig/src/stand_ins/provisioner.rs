//! Creates a PV for each PVC that Kubernetes hands to a driver, in the zone or on the node where it belongs.

use serde_json::{Value, json};

use super::{Disks, hash, registration, warn};
use crate::objects::{self, With};
use crate::{Fields, Listing};

pub fn pass(cluster: &Listing<'_>, drivers: &[String], disks: &Disks) {
    for claim in cluster.all("PersistentVolumeClaim") {
        let driver = claim.text("/metadata/annotations/volume.kubernetes.io~1storage-provisioner");
        if claim["spec"]["volumeName"].is_string() || !drivers.iter().any(|served| served == driver) {
            continue;
        }
        match node_affinity(cluster, claim, driver) {
            Ok(affinity) => {
                let policy = cluster.get("StorageClass", "", class_name(claim)).map(|class| &class["reclaimPolicy"]);
                let spec = json!({"nodeAffinity": affinity, "persistentVolumeReclaimPolicy": policy});
                let volume = volume(claim, driver).with(json!({"spec": spec}));
                disks.create(volume.text("/spec/csi/volumeHandle"));
                cluster.api.create(&volume);
            }
            Err(cause) => {
                let message = format!("error generating accessibility requirements: {cause}");
                warn(cluster, driver, claim, "ProvisioningFailed", &message);
            }
        }
    }
}

/// `None` for a driver that reports no topology. A driver here has at most one key.
fn node_affinity(cluster: &Listing<'_>, claim: &Value, driver: &str) -> Result<Option<Value>, String> {
    let segment = |node: &Value| {
        let key = registration(cluster, driver, node.name())?["topologyKeys"][0].as_str()?;
        Some((key, node["metadata"]["labels"][key].as_str()?.to_owned()))
    };
    let segments: Vec<_> = cluster.all("Node").filter_map(segment).collect();
    let Some(&(key, _)) = segments.first() else { return Ok(None) };

    let class = cluster.get("StorageClass", "", class_name(claim));
    let terms = class.map_or(&[][..], |class| class.items("/allowedTopologies"));
    let expressions = terms.iter().flat_map(|term| term.items("/matchLabelExpressions"));
    let allowed = expressions.filter(|expression| expression["key"] == key).flat_map(|found| found.items("/values"));
    let mut values: Vec<_> = allowed.map(|value| value.text("").to_owned()).collect();
    if values.is_empty() {
        values.extend(segments.into_iter().map(|(_, value)| value));
    }

    let value = match claim.text("/metadata/annotations/volume.kubernetes.io~1selected-node") {
        // Like the real provisioner, it chooses by the PVC's name and knows nothing of the pod.
        "" => values.swap_remove(hash((claim.namespace(), claim.name())) as usize % values.len()),
        node => {
            let selected = cluster.get("Node", "", node).and_then(segment);
            selected.ok_or_else(|| format!("no topology key found for node {node}"))?.1
        }
    };
    Ok(Some(json!({"required": objects::node_selector(key, "In", &[&value])})))
}

fn class_name(claim: &Value) -> &str {
    let beta = claim["metadata"]["annotations"]["volume.beta.kubernetes.io/storage-class"].as_str();
    beta.unwrap_or(claim.text("/spec/storageClassName"))
}

fn volume(claim: &Value, driver: &str) -> Value {
    let (uid, spec) = (claim.text("/metadata/uid"), &claim["spec"]);
    let name = format!("pvc-{uid}");
    json!({
        "apiVersion": "v1",
        "kind": "PersistentVolume",
        "metadata": {"name": name, "annotations": {"pv.kubernetes.io/provisioned-by": driver}},
        "spec": {
            "storageClassName": class_name(claim),
            "capacity": {"storage": spec["resources"]["requests"]["storage"]},
            "accessModes": spec["accessModes"],
            "volumeMode": spec["volumeMode"],
            "csi": {"driver": driver, "volumeHandle": name},
            "claimRef": {"namespace": claim.namespace(), "name": claim.name(), "uid": uid},
        },
    })
}
