//! VolumeSnapshot, with its class and its content.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::volume::ClaimRef;
use super::{Meta, Size};

pub const DEFAULT_SNAPSHOT_MARKER: &str = "snapshot.storage.kubernetes.io/is-default-class";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct VolumeSnapshot {
    pub metadata: Meta,
    pub spec: SnapshotSpec,
    pub status: SnapshotStatus,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SnapshotSpec {
    pub volume_snapshot_class_name: Option<String>,
    pub source: SnapshotSource,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SnapshotSource {
    pub persistent_volume_claim_name: String,
    pub volume_snapshot_content_name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SnapshotStatus {
    pub ready_to_use: bool,
    error: SnapshotError,
    pub restore_size: Size,
    pub bound_volume_snapshot_content_name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct SnapshotError {
    message: String,
}

impl VolumeSnapshot {
    /// The PVC that this snapshot is taken from, with the snapshot's own class. A member of a group snapshot is taken
    /// with its group instead.
    pub fn source_claim(&self) -> Option<&str> {
        let is_member = self.metadata.owner_references.iter().any(|owner| owner.kind == "VolumeGroupSnapshot");
        Some(self.spec.source.persistent_volume_claim_name.as_str()).filter(|name| !name.is_empty() && !is_member)
    }

    /// The content that it imports, or else the content that was created for it.
    pub fn content_name(&self) -> Option<&str> {
        let names = [&self.spec.source.volume_snapshot_content_name, &self.status.bound_volume_snapshot_content_name];
        names.into_iter().map(String::as_str).find(|name| !name.is_empty())
    }

    /// The last error of the snapshot controller or the driver.
    pub fn error(&self) -> Option<&str> {
        Some(self.status.error.message.as_str()).filter(|message| !message.is_empty())
    }
}

/// VolumeSnapshotClass.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct SnapshotClass {
    pub metadata: Meta,
    pub driver: String,
    parameters: BTreeMap<String, String>,
}

impl SnapshotClass {
    pub fn is_default(&self) -> bool {
        self.metadata.annotation(DEFAULT_SNAPSHOT_MARKER) == Some("true")
    }

    /// The namespace and name of the Secret with which snapshots are taken. Either may be a template.
    pub fn secret(&self) -> Option<(&str, &str)> {
        let half = |half| self.parameters.get(&format!("csi.storage.k8s.io/snapshotter-secret-{half}"));
        Some((half("namespace")?, half("name")?))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct VolumeSnapshotContent {
    pub metadata: Meta,
    pub spec: ContentSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ContentSpec {
    pub driver: String,
    pub source_volume_mode: Option<String>,
    pub volume_snapshot_ref: ClaimRef,
    pub source: ContentSource,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ContentSource {
    /// Set if the snapshot controller created the content. Empty if someone wrote the content to import a snapshot.
    pub volume_handle: String,
}
