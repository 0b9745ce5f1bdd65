//! PersistentVolumeClaim.

use serde::Deserialize;

use super::{Kind, Meta, ObjectRef, Selector, Size};

pub const BETA_CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Claim {
    pub metadata: Meta,
    pub spec: ClaimSpec,
    pub status: ClaimStatus,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ClaimSpec {
    pub storage_class_name: Option<String>,
    pub access_modes: Vec<String>,
    volume_mode: Option<String>,
    resources: Resources,
    pub volume_name: String,
    pub selector: Option<Box<Selector>>,
    pub data_source: Option<Box<DataSource>>,
    pub data_source_ref: Option<Box<DataSource>>,
    pub volume_attributes_class_name: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Resources {
    requests: Storage,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Storage {
    pub storage: Size,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct ClaimStatus {
    pub phase: String,
    capacity: Storage,
}

impl ClaimStatus {
    pub fn capacity(&self) -> &Size {
        &self.capacity.storage
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DataSource {
    pub api_group: Option<String>,
    pub kind: String,
    pub name: String,
    pub namespace: Option<String>,
}

/// What fills a new volume.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Snapshot,
    Clone,
    Populator,
}

impl DataSource {
    pub fn group(&self) -> &str {
        self.api_group.as_deref().unwrap_or_default()
    }

    pub fn origin(&self) -> Origin {
        match Kind::find(self.group(), &self.kind) {
            Some(Kind::VolumeSnapshot) => Origin::Snapshot,
            Some(Kind::PersistentVolumeClaim) => Origin::Clone,
            _ => Origin::Populator,
        }
    }
}

impl Claim {
    /// The StorageClass that the PVC names. `Some("")` asks for no class. `None` means that the PVC does not say.
    pub fn class_name(&self) -> Option<&str> {
        self.metadata.annotation(BETA_CLASS_ANNOTATION).or(self.spec.storage_class_name.as_deref())
    }

    pub fn size(&self) -> &Size {
        &self.spec.resources.requests.storage
    }

    pub fn volume_mode(&self) -> &str {
        self.spec.volume_mode.as_deref().unwrap_or("Filesystem")
    }

    pub fn attributes_class(&self) -> Option<&str> {
        self.spec.volume_attributes_class_name.as_deref().filter(|name| !name.is_empty())
    }

    pub fn is_bound(&self) -> bool {
        self.status.phase == "Bound"
    }

    /// Whether it has been created, as far as its text shows.
    pub fn is_stored(&self) -> bool {
        !self.metadata.uid.is_empty() || !self.status.phase.is_empty()
    }

    /// Whether it is new, or requests more than it has.
    pub fn asks_for_more(&self) -> bool {
        !self.is_stored() || self.status.capacity().is_below(self.size())
    }

    /// Whether the PVC picks its own PV, by name or by label, so that no PV is provisioned for it.
    pub fn picks_volume(&self) -> bool {
        !self.spec.volume_name.is_empty() || self.spec.selector.is_some()
    }

    /// Whether it is a pod's ephemeral volume, which is named POD-VOLUME. A pod also owns the PVC that a StatefulSet
    /// deletes when it scales down, but that PVC is named TEMPLATE-POD.
    pub fn is_ephemeral(&self) -> bool {
        let name = &self.metadata.name;
        let pod = self.metadata.controller().filter(|owner| owner.kind == "Pod");
        pod.is_some_and(|pod| name.starts_with(&format!("{}-", pod.name)) && !name.ends_with(&format!("-{}", pod.name)))
    }

    /// The two parts of the name, if it has the form that a StatefulSet gives its PVCs.
    pub fn stem_and_ordinal(&self) -> Option<(&str, usize)> {
        Self::split_name(&self.metadata.name)
    }

    /// Like `stem_and_ordinal`, for a name alone. An ordinal is never written as `00` or `+0`.
    pub fn split_name(name: &str) -> Option<(&str, usize)> {
        let (stem, digits) = name.rsplit_once('-')?;
        Some((stem, digits.parse().ok().filter(|ordinal: &usize| ordinal.to_string() == digits)?))
    }

    /// The data source, and the field that contains it.
    pub fn source(&self) -> Option<(&'static str, &DataSource)> {
        let plain = self.spec.data_source.as_deref().map(|source| ("dataSource", source));
        plain.or(self.spec.data_source_ref.as_deref().map(|source| ("dataSourceRef", source)))
    }

    /// The snapshot or PVC that it is a copy of.
    pub fn copied_object(&self) -> Option<ObjectRef> {
        let (_, source) =
            self.source().filter(|(_, from)| from.origin() != Origin::Populator && !from.name.is_empty())?;
        let namespace = source.namespace.as_deref().filter(|namespace| !namespace.is_empty());
        let kind = Kind::find(source.group(), &source.kind)?;
        Some(ObjectRef::new(kind, namespace.unwrap_or(&self.metadata.namespace), &source.name))
    }

    pub fn origin(&self) -> Option<Origin> {
        self.source().map(|(_, source)| source.origin())
    }
}
