//! Filling a cluster.

use std::thread;

use serde_json::json;

use rig::Api;

pub const NODES: usize = 1000;
const WRITERS: usize = 4;

pub fn create_each(count: usize, one: impl Fn(usize) + Sync) {
    thread::scope(|scope| {
        for writer in 0..WRITERS {
            let one = &one;
            scope.spawn(move || (writer..count).step_by(WRITERS).for_each(one));
        }
    });
}

/// With the labels and images that a cloud's nodes have, and a CSINode each.
pub fn create_nodes(api: &Api, driver: &str) {
    create_each(NODES, |number| {
        let (name, zone) = (format!("node-{number}"), format!("eu-west-1{}", ["a", "b", "c"][number % 3]));
        let labels = json!({
            "beta.kubernetes.io/arch": "amd64",
            "beta.kubernetes.io/instance-type": "m6i.large",
            "beta.kubernetes.io/os": "linux",
            "eks.amazonaws.com/capacityType": "ON_DEMAND",
            "eks.amazonaws.com/nodegroup": "general",
            "kubernetes.io/arch": "amd64",
            "kubernetes.io/hostname": name,
            "kubernetes.io/os": "linux",
            "node.kubernetes.io/instance-type": "m6i.large",
            "topology.ebs.csi.aws.com/zone": zone,
            "topology.kubernetes.io/region": "eu-west-1",
            "topology.kubernetes.io/zone": zone,
        });
        let images = (0..20).map(|image| json!({"names": [format!("example.com/app-{image}@sha256:{number:064}")]}));
        let status = json!({"images": Vec::from_iter(images), "conditions": [{"type": "Ready", "status": "True"}]});
        let node =
            json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}, "status": status});
        api.create(&node).succeeds();
        // Nothing here takes off the taint that a new node gets.
        api.patch(&node, &json!({"spec": {"taints": null}})).succeeds();
        let drivers = json!([{"name": driver, "nodeID": name, "topologyKeys": ["topology.kubernetes.io/zone"]}]);
        let metadata = json!({"name": name});
        api.create(&json!({"apiVersion": "storage.k8s.io/v1", "kind": "CSINode", "metadata": metadata, "spec": {"drivers": drivers}}))
            .succeeds();
    });
}
