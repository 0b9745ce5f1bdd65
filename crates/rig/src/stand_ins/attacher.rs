//! Answers the VolumeAttachments that the controller manager creates.

use serde_json::json;

use super::{now, registration};
use crate::{Fields, Listing};

pub fn pass(cluster: &Listing<'_>, drivers: &[String]) {
    for attachment in cluster.all("VolumeAttachment") {
        let (driver, node) = (attachment.text("/spec/attacher"), attachment.text("/spec/nodeName"));
        if attachment["status"]["attached"] == true || !drivers.iter().any(|served| served == driver) {
            continue;
        }
        if registration(cluster, driver, node).is_some() {
            cluster.api.set_status(attachment, &json!({"attached": true, "attachError": null}));
        } else if attachment["status"]["attachError"].is_null() {
            let message = format!("CSINode {node} does not contain driver {driver}");
            cluster.api.set_status(attachment, &json!({"attachError": {"message": message, "time": now()}}));
        }
    }
}
