//! Five nodes in three zones, and the CSI drivers on them.

use serde_json::{Value, json};

use super::objects::{self, With};

/// A node's zone is the first letter of its name.
pub const NAMES: [&str; 5] = ["a1", "a2", "b1", "b2", "c1"];
/// It has the taint `dedicated=db:NoSchedule`.
pub const TAINTED: &str = "b2";
pub const HOST: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";

#[derive(Clone, Debug)]
pub struct Driver {
    pub name: String,
    pub attaches: bool,
    /// The node label that confines its volumes.
    pub topology: Option<&'static str>,
    /// How many of its volumes a node takes.
    pub attach_limit: Option<usize>,
    /// Whether the scheduler consults CSIStorageCapacity objects, which the test must create.
    pub reports_capacity: bool,
    pub nodes: &'static [&'static str],
}

impl Driver {
    /// It runs on every node, and its volumes attach to any.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            attaches: true,
            topology: None,
            attach_limit: None,
            reports_capacity: false,
            nodes: &NAMES,
        }
    }

    pub fn ebs() -> Self {
        Self { topology: Some(ZONE), ..Self::new("ebs.csi.aws.com") }
    }

    pub fn nfs() -> Self {
        Self { attaches: false, ..Self::new("nfs.csi.k8s.io") }
    }

    fn object(&self) -> Value {
        let spec = json!({"attachRequired": self.attaches, "storageCapacity": self.reports_capacity});
        objects::csi_driver(&self.name).with(json!({"spec": spec}))
    }

    fn on(&self, node: &str) -> Value {
        json!({"name": self.name, "nodeID": node, "topologyKeys": self.topology.as_slice()})
            .with(json!({"allocatable": self.attach_limit.map(|count| json!({"count": count}))}))
    }
}

/// The node's value of [`HOST`] or [`ZONE`].
pub fn label<'a>(node: &'a str, key: &str) -> &'a str {
    if key == ZONE { &node[..1] } else { node }
}

/// The CSIDrivers, Nodes and CSINodes.
pub fn objects(drivers: &[Driver]) -> Vec<Value> {
    let nodes = NAMES.iter().flat_map(|name| [node(name), csi_node(name, drivers)]);
    drivers.iter().map(Driver::object).chain(nodes).collect()
}

fn node(name: &str) -> Value {
    let taint = (name == TAINTED).then(|| json!({"key": "dedicated", "value": "db", "effect": "NoSchedule"}));
    json!({
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {
            "name": name,
            "labels": {HOST: name, ZONE: label(name, ZONE)},
            // Without it, the controller manager leaves attaching to the kubelet.
            "annotations": {"volumes.kubernetes.io/controller-managed-attach-detach": "true"},
        },
        "spec": {"taints": taint.as_slice()},
        "status": {
            "allocatable": {"cpu": "64", "memory": "256Gi", "pods": "5000"},
            "conditions": [{"type": "Ready", "status": "True"}],
        },
    })
}

fn csi_node(name: &str, drivers: &[Driver]) -> Value {
    let drivers: Vec<_> =
        drivers.iter().filter(|driver| driver.nodes.contains(&name)).map(|driver| driver.on(name)).collect();
    json!({"apiVersion": "storage.k8s.io/v1", "kind": "CSINode", "metadata": {"name": name}, "spec": {"drivers": drivers}})
}
