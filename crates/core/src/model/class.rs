//! StorageClass.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Meta;

pub const DEFAULT_MARKER: &str = "storageclass.kubernetes.io/is-default-class";
pub const BETA_DEFAULT_MARKER: &str = "storageclass.beta.kubernetes.io/is-default-class";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Class {
    pub metadata: Meta,
    pub provisioner: String,
    pub parameters: BTreeMap<String, String>,
    reclaim_policy: Option<String>,
    volume_binding_mode: Option<String>,
    pub allow_volume_expansion: bool,
    pub mount_options: Vec<String>,
    pub allowed_topologies: Vec<Topology>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Topology {
    pub match_label_expressions: Vec<TopologyLabel>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct TopologyLabel {
    pub key: String,
    pub values: Vec<String>,
}

impl Class {
    /// Kubernetes refuses an update that changes one of these.
    pub const IMMUTABLE_FIELDS: [&str; 4] = ["parameters", "provisioner", "reclaimPolicy", "volumeBindingMode"];

    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    pub fn is_default(&self) -> bool {
        self.default_markers().next().is_some()
    }

    /// The annotations that make it the default.
    pub fn default_markers(&self) -> impl Iterator<Item = &'static str> {
        [DEFAULT_MARKER, BETA_DEFAULT_MARKER].into_iter().filter(|key| self.metadata.annotation(key) == Some("true"))
    }

    /// The value of `reclaimPolicy` or `volumeBindingMode`, if the object has the field.
    pub fn written(&self, field: &str) -> Option<&str> {
        match field {
            "reclaimPolicy" => self.reclaim_policy.as_deref(),
            "volumeBindingMode" => self.volume_binding_mode.as_deref(),
            _ => None,
        }
    }

    pub fn reclaim_policy(&self) -> &str {
        self.reclaim_policy.as_deref().unwrap_or("Delete")
    }

    pub fn binding_mode(&self) -> &str {
        self.volume_binding_mode.as_deref().unwrap_or("Immediate")
    }

    /// Whether its PVCs stay Pending until the scheduler places a pod that uses them.
    pub fn binds_late(&self) -> bool {
        self.binding_mode() == "WaitForFirstConsumer"
    }

    pub fn parameter(&self, key: &str) -> Option<&str> {
        self.parameters.get(key).map(String::as_str)
    }
}
