//! Nodes, and what CSI drivers publish about themselves and about each node.

use serde::Deserialize;

use super::{Meta, Selector, Size};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Node {
    pub metadata: Meta,
    pub spec: NodeSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct NodeSpec {
    pub taints: Vec<Taint>,
    pub unschedulable: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Taint {
    pub key: String,
    pub value: String,
    pub effect: String,
}

impl Taint {
    /// The taint that has the same effect as `kubectl cordon`.
    pub fn cordon() -> Self {
        Self { key: "node.kubernetes.io/unschedulable".into(), value: String::new(), effect: "NoSchedule".into() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct CsiDriver {
    pub metadata: Meta,
    pub spec: CsiDriverSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CsiDriverSpec {
    /// If a file leaves it out, the API server sets it to true.
    pub attach_required: Option<bool>,
    /// The default is `ReadWriteOnceWithFSType`.
    pub fs_group_policy: Option<String>,
    pub storage_capacity: bool,
    pub prevent_pod_scheduling_if_missing: bool,
    pub volume_lifecycle_modes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct CsiNode {
    pub metadata: Meta,
    pub spec: CsiNodeSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct CsiNodeSpec {
    drivers: Option<Vec<NodeDriver>>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NodeDriver {
    pub name: String,
    topology_keys: Option<Vec<String>>,
    allocatable: Allocatable,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Allocatable {
    count: Option<i64>,
}

impl CsiNode {
    pub fn drivers(&self) -> impl Iterator<Item = &NodeDriver> + Clone {
        self.spec.drivers.iter().flatten()
    }

    pub fn driver(&self, name: &str) -> Option<&NodeDriver> {
        self.drivers().find(|driver| driver.name == name)
    }
}

impl NodeDriver {
    pub fn topology_keys(&self) -> &[String] {
        self.topology_keys.as_deref().unwrap_or_default()
    }

    /// How many of the driver's volumes the node accepts.
    pub fn volume_limit(&self) -> Option<usize> {
        usize::try_from(self.allocatable.count?).ok()
    }
}

/// CSIStorageCapacity.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StorageCapacity {
    pub metadata: Meta,
    pub storage_class_name: String,
    /// Without it, no node has this storage.
    pub node_topology: Option<Selector>,
    capacity: Size,
    maximum_volume_size: Option<Size>,
}

impl StorageCapacity {
    pub fn largest_volume(&self) -> &Size {
        self.maximum_volume_size.as_ref().unwrap_or(&self.capacity)
    }
}
