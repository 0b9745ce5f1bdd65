//! The README and the pages in docs/tasks, followed as a reader would follow them. Each test sets the scene for one page.
//!
//! A test that fails prints the real output of every command. `--nocapture` prints it for a test that passes.

mod argocd;
mod dead_node;
mod getting_started;
mod grow_a_disk;
mod page;
mod pull_request;
mod reader;
mod readme;
mod restore_data;
mod webhook;

use serde_json::json;

use rig::objects::{self, With};
use rig::{Cluster, Driver, Fields, Kubernetes, PROVISIONER, eventually_some};

/// A cluster with nodes, the namespace `shop`, and a default StorageClass whose disks can grow.
fn cluster_with_nodes() -> Cluster {
    let cluster = Cluster::builder(Kubernetes::V1_34).nodes([Driver::new(PROVISIONER)]).start();
    cluster.api().create(&objects::default_class("standard").with(json!({"allowVolumeExpansion": true}))).succeeds();
    cluster.create_namespace("shop");
    // The chart's pods select this label.
    cluster.kubectl(&["label", "nodes", "--all", "kubernetes.io/os=linux"]).succeeds();
    cluster
}

/// Waits until a pod runs in `shop`, and returns its UID.
#[track_caller]
fn running_pod(cluster: &Cluster) -> String {
    eventually_some("a pod runs in shop", || {
        let pods = cluster.api().list("/api/v1/namespaces/shop/pods");
        Some(pods.iter().find(|pod| pod["status"]["phase"] == "Running")?.text("/metadata/uid").to_owned())
    })
}
