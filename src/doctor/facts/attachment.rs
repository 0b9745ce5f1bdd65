//! VolumeAttachments. They stay after the Events about them have expired.

use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Attachment {
    pub metadata: Name,
    pub spec: Spec,
    pub status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Name {
    pub name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec {
    pub attacher: String,
    pub node_name: String,
    pub source: Source,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Source {
    pub persistent_volume_name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    pub attached: bool,
    pub attach_error: Option<Box<Failure>>,
    pub detach_error: Option<Box<Failure>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub message: String,
}
