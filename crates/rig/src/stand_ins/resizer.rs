//! Grows a PV to its PVC's request. The kubelet then grows the filesystem, once a pod runs on it.

use serde_json::json;

use super::now;
use crate::{Fields, Listing};

pub fn pass(cluster: &Listing<'_>, drivers: &[String]) {
    for claim in cluster.all("PersistentVolumeClaim").filter(|claim| claim["status"]["phase"] == "Bound") {
        let request = claim.text("/spec/resources/requests/storage");
        let Some(volume) = cluster.get("PersistentVolume", "", claim.text("/spec/volumeName")) else { continue };
        if bytes(request) <= bytes(volume.text("/spec/capacity/storage"))
            || !drivers.iter().any(|served| served == volume.text("/spec/csi/driver"))
        {
            continue;
        }
        let pending = json!({
            "type": "FileSystemResizePending",
            "status": "True",
            "lastTransitionTime": now(),
            "message": "Waiting for user to (re-)start a pod to finish file system resize of volume on node.",
        });
        if cluster.api.set_status(claim, &json!({"conditions": [pending]})).success() {
            cluster.api.patch(volume, &json!({"spec": {"capacity": {"storage": request}}}));
        }
    }
}

/// The API server stores a size as a whole number with a suffix.
fn bytes(size: &str) -> Option<u128> {
    let (number, suffix) = size.split_at(size.find(|c: char| !c.is_ascii_digit()).unwrap_or(size.len()));
    let base: u128 = if suffix.ends_with('i') { 1024 } else { 1000 };
    let power = ["", "K", "M", "G", "T", "P"]
        .iter()
        .position(|unit| unit.eq_ignore_ascii_case(suffix.trim_end_matches('i')))?;
    Some(number.parse::<u128>().ok()? * base.pow(power as u32))
}
