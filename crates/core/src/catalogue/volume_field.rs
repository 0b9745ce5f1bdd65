//! The fields of a hand-written PersistentVolume that a condition can read.

use crate::model::{FieldPath, Volume};
use crate::path;

#[derive(Debug)]
pub(super) enum VolumeField {
    Handle,
    Attribute(String),
    AccessModes,
    VolumeMode,
    FsType,
    MountOptions,
    ReadOnly,
    ReclaimPolicy,
    NodeAffinity,
    /// The field of `spec.csi` that names the Secret for one kind of call.
    Secret(&'static str),
}

impl VolumeField {
    /// From what follows `volume.`.
    pub fn parse(word: &str) -> Option<Self> {
        Some(match word {
            "handle" => Self::Handle,
            "accessModes" => Self::AccessModes,
            "volumeMode" => Self::VolumeMode,
            "fsType" => Self::FsType,
            "mountOptions" => Self::MountOptions,
            "readOnly" => Self::ReadOnly,
            "reclaimPolicy" => Self::ReclaimPolicy,
            "nodeAffinity" => Self::NodeAffinity,
            "secret.controller-publish" => Self::Secret("controllerPublishSecretRef"),
            "secret.node-stage" => Self::Secret("nodeStageSecretRef"),
            "secret.node-publish" => Self::Secret("nodePublishSecretRef"),
            _ => Self::Attribute(word.strip_prefix("attributes.")?.to_owned()),
        })
    }

    /// `reads` says whether the driver takes an attribute, as it is written, for a key.
    pub fn values<'a>(&self, volume: &'a Volume, reads: impl Fn(&str, &str) -> bool) -> Vec<&'a str> {
        let Some(csi) = &volume.spec.csi else { return Vec::new() };
        match self {
            Self::Handle => vec![&csi.volume_handle],
            Self::Attribute(key) => {
                let attributes = csi.volume_attributes.iter().filter(|(written, _)| reads(written, key));
                attributes.map(|(_, value)| value.as_str()).collect()
            }
            Self::AccessModes => volume.spec.access_modes.iter().map(String::as_str).collect(),
            Self::VolumeMode => vec![volume.volume_mode()],
            Self::FsType => csi.fs_type.as_deref().into_iter().collect(),
            Self::MountOptions => {
                volume.spec.mount_options.iter().flat_map(|line| line.split(',')).map(str::trim).collect()
            }
            Self::ReadOnly => vec![if csi.read_only { "true" } else { "false" }],
            Self::ReclaimPolicy => match volume.spec.persistent_volume_reclaim_policy.as_str() {
                "" => vec!["Retain"],
                policy => vec![policy],
            },
            Self::NodeAffinity => volume.node_affinity().map(|_| "true").into_iter().collect(),
            Self::Secret(field) => {
                csi.secrets().filter(|(own, _)| own == field).map(|(_, secret)| secret.name.as_str()).collect()
            }
        }
    }

    /// `None` for an attribute that is not there.
    pub fn path(&self, volume: &Volume, reads: impl Fn(&str, &str) -> bool) -> Option<FieldPath> {
        Some(match self {
            Self::Handle => path!["spec", "csi", "volumeHandle"],
            Self::Attribute(key) => {
                let mut keys = volume.spec.csi.as_ref()?.volume_attributes.keys();
                path!["spec", "csi", "volumeAttributes", keys.find(|written| reads(written, key))?]
            }
            Self::AccessModes => path!["spec", "accessModes"],
            Self::VolumeMode => path!["spec", "volumeMode"],
            Self::FsType => path!["spec", "csi", "fsType"],
            Self::MountOptions => path!["spec", "mountOptions"],
            Self::ReadOnly => path!["spec", "csi", "readOnly"],
            Self::ReclaimPolicy => path!["spec", "persistentVolumeReclaimPolicy"],
            Self::NodeAffinity => path!["spec", "nodeAffinity"],
            Self::Secret(field) => path!["spec", "csi", *field],
        })
    }
}
