//! The server's memory does not grow with the size of other objects.

use serde_json::{Map, Value, json};

use rig::large_cluster::{self, LargeCluster, claim};
use rig::objects::With;
use rig::{Cluster, Kubernetes, assert_contains, eventually_some, flux};

#[test]
fn a_denial_among_250_releases_with_95_kb_of_values_each() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    flux::install(&cluster);
    let mut gate = cluster.gate().start();
    // Most of this is the code of an unoptimised build. A release build starts at under 20 MiB.
    let when_empty = gate.replicas[0].peak_mib();
    let values: Map<_, _> = (0..950).map(|key| (format!("key{key}"), json!({"note": "x".repeat(80)}))).collect();
    let release = |name: &str, values: Value| flux::release("default", name).with(json!({"spec": {"values": values}}));
    gate.replicas.clear();
    for number in 0..250 {
        // In a list, as the API server is slow to track the owner of each key of a map.
        cluster.api().create(&release(&format!("app-{number}"), json!({"many": [values]}))).succeeds();
    }
    gate.restart_with(&[]);
    let api = cluster.api().dry_run();
    api.create(&release("text", "a: b".into())).fails_with(403, &["[values-not-a-map]", "not a map"]);
    let twin = release("twin", json!({})).with(json!({"spec": {"releaseName": "app-249"}}));
    // A busy API server may take too long to list 24 MB, and then the webhook admits the release unchecked.
    let checked = || Some(api.create(&twin)).filter(|reply| !reply.warnings.concat().contains("could not read"));
    eventually_some("the webhook has read the releases", checked).warns_with(&["[duplicate-release]", "app-249"]);
    let peak = gate.replicas[0].peak_mib();
    println!("from {when_empty} MiB to {peak} MiB");
    assert!(peak - when_empty < 15.0);
}

/// The benchmark `overload` has five times as many of each.
#[test]
fn a_relist_among_1000_nodes_4000_deployments_and_14_huge_ones() {
    let review = |cluster: &LargeCluster| cluster.validate(&large_cluster::stateful_set(1));
    let when_empty = {
        let cluster = LargeCluster::start([]);
        review(&cluster);
        cluster.server.peak_mib()
    };
    let workloads = [large_cluster::deployments(4000), large_cluster::huge_deployments(14)];
    let cluster = LargeCluster::start(large_cluster::nodes(1000).into_iter().chain(workloads));
    cluster.relist(|| drop(review(&cluster)));
    let peak = cluster.server.peak_mib();
    println!("from {when_empty} MiB to {peak} MiB");

    let as_block = json!({"spec": {"volumeMode": "Block"}});
    let warnings = |claim: Value| cluster.validate(&claim.with(as_block.clone()))["warnings"].to_string();
    assert_contains(&warnings(claim("shop", "data-3999")), &["[volume-mode-mismatch]", "app-3999"]);
    assert_contains(&warnings(claim("tenant", "data-1")), &["unchecked against a Deployment that is too large"]);
    assert_eq!(warnings(claim("tenant", "other")), "null");
    assert!(peak - when_empty < 50.0);
}
