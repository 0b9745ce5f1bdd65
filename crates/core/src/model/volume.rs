//! PersistentVolume.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::claim::Storage;
use super::{BETA_CLASS_ANNOTATION, Claim, FieldPath, Kind, Meta, NodeSelector, ObjectRef, Size, keys, same_namespace};
use crate::path;

const PROVISIONED_BY: &str = "pv.kubernetes.io/provisioned-by";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Volume {
    pub metadata: Meta,
    pub spec: VolumeSpec,
    pub status: VolumeStatus,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct VolumeStatus {
    pub phase: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct VolumeSpec {
    storage_class_name: String,
    capacity: Storage,
    pub access_modes: Vec<String>,
    volume_mode: Option<String>,
    pub claim_ref: Option<ClaimRef>,
    pub persistent_volume_reclaim_policy: String,
    pub volume_attributes_class_name: Option<String>,
    pub csi: Option<Box<Csi>>,
    node_affinity: VolumeAffinity,
    pub mount_options: Vec<String>,
    #[serde(flatten, deserialize_with = "plugin")]
    plugin: Option<Box<Plugin>>,
}

/// The source of a PV that is not CSI.
#[derive(Clone, Debug, PartialEq)]
struct Plugin {
    /// Its field in the spec, such as `glusterfs`.
    field: &'static str,
    fs_type: Option<String>,
    /// The field with the address that the node connects to, and that address.
    server: Option<(&'static str, String)>,
    /// On the node or on the server.
    path: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct ClaimRef {
    pub namespace: String,
    pub name: String,
    pub uid: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Csi {
    pub driver: String,
    pub volume_handle: String,
    pub fs_type: Option<String>,
    pub read_only: bool,
    pub volume_attributes: BTreeMap<String, String>,
    controller_publish_secret_ref: Option<Box<SecretRef>>,
    node_stage_secret_ref: Option<Box<SecretRef>>,
    node_publish_secret_ref: Option<Box<SecretRef>>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct SecretRef {
    pub namespace: String,
    pub name: String,
}

impl Csi {
    /// The Secrets that attaching and mounting need, each with its field.
    pub fn secrets(&self) -> impl Iterator<Item = (&'static str, &SecretRef)> {
        let fields = [
            ("controllerPublishSecretRef", &self.controller_publish_secret_ref),
            ("nodeStageSecretRef", &self.node_stage_secret_ref),
            ("nodePublishSecretRef", &self.node_publish_secret_ref),
        ];
        fields.into_iter().filter_map(|(field, secret)| Some((field, secret.as_deref()?)))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct VolumeAffinity {
    required: Option<NodeSelector>,
}

fn plugin<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Box<Plugin>>, D::Error> {
    let fields = BTreeMap::<String, Value>::deserialize(from)?;
    Ok(Volume::PLUGINS.into_iter().find_map(|field| {
        let source = fields.get(field).filter(|source| !source.is_null())?;
        let text = |key| source.get(key)?.as_str().map(String::from);
        let server = ["server", "targetPortal"].into_iter().find_map(|key| Some((key, text(key)?)));
        Some(Box::new(Plugin { field, fs_type: text("fsType"), server, path: text("path") }))
    }))
}

impl Volume {
    /// The fields of the spec that can be its source, besides `csi`.
    #[rustfmt::skip]
    pub const PLUGINS: [&str; 21] = [
        "awsElasticBlockStore", "azureDisk", "azureFile", "cephfs", "cinder", "fc", "flexVolume", "flocker",
        "gcePersistentDisk", "glusterfs", "hostPath", "iscsi", "local", "nfs", "photonPersistentDisk", "portworxVolume",
        "quobyte", "rbd", "scaleIO", "storageos", "vsphereVolume",
    ];

    pub fn class_name(&self) -> &str {
        self.metadata.annotation(BETA_CLASS_ANNOTATION).unwrap_or(&self.spec.storage_class_name)
    }

    pub fn capacity(&self) -> &Size {
        &self.spec.capacity.storage
    }

    pub fn bytes(&self) -> i128 {
        self.capacity().bytes().unwrap_or_default()
    }

    pub fn volume_mode(&self) -> &str {
        self.spec.volume_mode.as_deref().unwrap_or("Filesystem")
    }

    pub fn csi_driver(&self) -> Option<&str> {
        self.spec.csi.as_ref().map(|csi| csi.driver.as_str())
    }

    pub fn node_affinity(&self) -> Option<&NodeSelector> {
        self.spec.node_affinity.required.as_ref()
    }

    /// Whether its source is this field of the spec, such as `nfs` or `hostPath`.
    pub fn uses_plugin(&self, field: &str) -> bool {
        self.plugin() == Some(field)
    }

    pub fn plugin(&self) -> Option<&'static str> {
        self.spec.plugin.as_ref().map(|plugin| plugin.field)
    }

    /// The filesystem type that its source names, and where.
    pub fn fs_type(&self) -> Option<(FieldPath, &str)> {
        let csi = self.spec.csi.as_ref().map(|csi| ("csi", &csi.fs_type));
        let (field, fs_type) = csi.or(self.spec.plugin.as_ref().map(|plugin| (plugin.field, &plugin.fs_type)))?;
        Some((path!["spec", field, "fsType"], fs_type.as_deref()?))
    }

    /// The address of an `nfs` or `iscsi` volume's server, and where it is.
    pub fn server(&self) -> Option<(FieldPath, &str)> {
        let plugin = self.spec.plugin.as_ref()?;
        plugin.server.as_ref().map(|(key, address)| (path!["spec", plugin.field, *key], address.as_str()))
    }

    /// The path of a `local`, `hostPath` or `nfs` PV.
    pub fn path(&self) -> Option<&str> {
        self.spec.plugin.as_ref()?.path.as_deref()
    }

    /// Whether no provisioner is responsible for it.
    pub fn is_static(&self) -> bool {
        self.metadata.annotation(PROVISIONED_BY).is_none()
    }

    /// Makes it look like a static PV.
    pub fn forget_provisioner(&mut self) {
        self.metadata.annotations.keep(|key, _| key != PROVISIONED_BY);
    }

    /// Drivers' guides put the provisioner's annotation on hand-written PVs too. But a provisioner also binds the PV
    /// that it creates, and names it after the PVC's UID.
    pub fn is_hand_written(&self) -> bool {
        let has_claim = !self.claim_uid().is_empty();
        self.is_static() || !(has_claim || self.metadata.name.starts_with("pvc-"))
    }

    /// Drops the fields that only the rules for hand-written PVs read.
    pub(super) fn trim(&mut self) {
        if !self.is_hand_written() {
            self.spec.mount_options = Vec::new();
            if let Some(csi) = &mut self.spec.csi {
                let Csi { driver, volume_handle, fs_type, read_only, .. } = std::mem::take(&mut **csi);
                **csi = Csi { driver, volume_handle, fs_type, read_only, ..Csi::default() };
            }
        }
    }

    pub fn is_released(&self) -> bool {
        self.status.phase == "Released"
    }

    /// Whether the PV stays when its PVC is deleted. That is the default for a PV in a file.
    pub fn is_retained(&self) -> bool {
        matches!(&*self.spec.persistent_volume_reclaim_policy, "Retain" | "")
    }

    /// Binding writes the PVC's UID into the PV. A `claimRef` without a UID is a reservation.
    pub fn is_unbound(&self) -> bool {
        self.metadata.deletion_timestamp.is_none() && self.claim_uid().is_empty()
    }

    /// The PVC that it has, had, or is reserved for.
    pub fn claim(&self) -> Option<ObjectRef> {
        let to = self.spec.claim_ref.as_ref()?;
        Some(ObjectRef::new(Kind::PersistentVolumeClaim, &to.namespace, &to.name))
    }

    /// Empty unless it is or was bound.
    pub fn claim_uid(&self) -> &str {
        self.spec.claim_ref.as_ref().map_or("", |to| &to.uid)
    }

    /// Whether `claimRef` names exactly this PVC, and not an earlier PVC of the same name.
    pub fn is_bound_to(&self, claim: &Claim) -> bool {
        !self.claim_uid().is_empty() && self.claim_uid() == claim.metadata.uid
    }

    /// Whether it may have a [`super::KeepMark`]. This is quicker than reading the mark.
    pub fn has_keep_label(&self) -> bool {
        self.metadata.label(keys::KEPT).is_some()
    }

    /// Whether `claimRef` has the PVC's name. The UID is ignored.
    pub fn names(&self, claim: &Claim) -> bool {
        self.spec.claim_ref.as_ref().is_some_and(|to| {
            to.name == claim.metadata.name && same_namespace(&to.namespace, &claim.metadata.namespace)
        })
    }
}
