//! `keepDeleted`, `restore` and `volumes`, with real controllers and a provisioner that deletes disks.
//! Data is at stake, so all of it runs with the oldest controllers and Helm 3, and with the newest and Helm 4.

mod chance;
mod hazards;
mod inventory;
mod refusals;
mod stories;
mod switch;
mod team;

use std::thread;

use serde_json::json;

use rig::objects::{self, With};
use rig::{Cluster, ClusterBuilder, Driver, Gate, Kubernetes, PROVISIONER, eventually};

const KEPT: &str = "storage-gate.dev/kept";
const MAX_SIZE: &str = "20Gi";

fn with_class(builder: ClusterBuilder) -> Cluster {
    let cluster = builder.start();
    cluster.api().create(&objects::default_class("disks").with(json!({"allowVolumeExpansion": true}))).succeeds();
    cluster
}

/// The API server takes a moment to load a new entry and its CA.
fn wait_until_deletions_are_seen(cluster: &Cluster) {
    cluster.api().create(&objects::claim("kube-public", "probe"));
    cluster.wait_until_bound("kube-public", "probe");
    eventually("the gate sees deletions", || {
        cluster.kubectl(&["delete", "pvc/probe", "-n=kube-public", "--dry-run=server"]).stderr.contains("would keep")
    });
}

fn play_all(kubernetes: Kubernetes) {
    let mut builder = Cluster::builder(kubernetes).nodes([Driver::new(PROVISIONER)]);
    if kubernetes == Kubernetes::V1_24 {
        builder = builder.api_server_flag("--feature-gates=StatefulSetAutoDeletePVC=true");
    }
    let cluster = with_class(builder);
    let limit = json!({"keepDeletedMaxSize": MAX_SIZE});
    let gate = cluster.gate().keep_deleted("7d").values(limit).arg(format!("--keep-deleted-max-size={MAX_SIZE}"));
    let gate = gate.start();
    wait_until_deletions_are_seen(&cluster);
    let groups: [&[fn(&Cluster)]; 4] = [stories::ALL, hazards::ALL, refusals::ALL, inventory::ALL];
    for group in [groups[0].to_vec(), groups[1..].concat()] {
        thread::scope(|scope| group.iter().for_each(|scenario| drop(scope.spawn(|| scenario(&cluster)))));
    }
    assert_is_counted(&gate);
    switch::off_and_out(&cluster, gate);
}

fn assert_is_counted(gate: &Gate) {
    let metrics = gate.metrics();
    let deletions = |outcome| metrics.sum("storage_gate_deletions_total", &[("outcome", outcome)]);
    assert!(deletions("kept") > 10.0 && deletions("over-limit") > 0.0 && deletions("failed") == 0.0, "{}", gate.log());
    for outcome in ["expired", "in-use", "taken-over"] {
        assert!(metrics.sum("storage_gate_keep_ends_total", &[("outcome", outcome)]) > 0.0, "{outcome}");
    }
    assert!(metrics.sum("storage_gate_kept_bytes", &[]) >= f64::from(1 << 30));
}

#[test]
fn every_deletion_can_be_undone_on_1_24() {
    play_all(Kubernetes::V1_24);
}

#[test]
fn every_deletion_can_be_undone_on_1_34() {
    play_all(Kubernetes::V1_34);
}
