//! A Block PVC that a workload mounts as a filesystem.

use serde_json::{Value, json};

use super::create_default;
use rig::objects::{self, With};
use rig::{Cluster, Gate, Kubernetes, PROVISIONER, Wire, eventually};

const MISMATCH: &str = "[volume-mode-mismatch]";

#[test]
fn is_reported_in_either_order_of_apply() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let api = cluster.api();
    api.create(&objects::csi_driver(PROVISIONER)).succeeds();
    let gate = cluster.gate().through_service().replicas(2).start();
    api.dry_run().create(&objects::stateful_set("default", "db")).warns_with(&["[statefulset-no-default-class]"]);
    create_default(&cluster, &gate, "standard");

    api.create(&block_claim("claim-first")).succeeds_quietly();
    api.create(&objects::deployment_mounting("default", "second", "claim-first")).warns_with(&[
        MISMATCH,
        "claim-first",
        "Block",
    ]);

    api.create(&objects::deployment_mounting("default", "workload-first", "data")).succeeds_quietly();
    api.create(&block_claim("data")).warns_with(&[MISMATCH, "workload-first", "Block"]);

    api.create(&objects::deployment_mounting("default", "sound", "files")).succeeds_quietly();
    api.create(&objects::claim("default", "files")).succeeds_quietly();

    a_filesystem_claim_after_a_device_workload(&cluster, &gate);
    a_block_claim_among_many_workloads(&cluster);

    let mut in_one_object = objects::stateful_set("default", "db");
    api.dry_run().create(&in_one_object).succeeds_quietly();
    in_one_object["spec"]["volumeClaimTemplates"][0]["spec"]["volumeMode"] = json!("Block");
    api.create(&in_one_object).fails_with(403, &[MISMATCH, "StatefulSet", "Fix:"]);
}

/// Every replica must know the workload, even if another replica admitted it.
fn a_filesystem_claim_after_a_device_workload(cluster: &Cluster, gate: &Gate) {
    let container =
        json!({"name": "app", "image": "app", "volumeDevices": [{"name": "data", "devicePath": "/dev/data"}]});
    let raw = json!({"spec": {"template": {"spec": {"containers": [container]}}}});
    cluster.api().create(&objects::deployment_mounting("default", "raw", "device").with(raw)).succeeds_quietly();
    let review = objects::claim_review(&objects::claim_of_class("default", "device", "standard")).to_string();
    for replica in &gate.replicas {
        let mut wire =
            Wire::open(replica.webhook.address(), "storage-gate.storage-gate.svc", &gate.ca_bundle()).unwrap();
        eventually("the replica warns of the mismatch", || {
            wire.send(Wire::head("/validate", review.len()) + &review).unwrap();
            wire.receive()
                .is_some_and(|(_, body)| body.contains(MISMATCH) && body.contains("volumeDevices in Deployment"))
        });
    }
}

fn a_block_claim_among_many_workloads(cluster: &Cluster) {
    let api = cluster.api();
    cluster.create_namespace("many");
    for number in 0..260 {
        api.create(&objects::deployment("many", &format!("app-{number}"))).succeeds();
    }
    api.create(&objects::deployment_mounting("many", "zebra", "data")).succeeds();
    api.create(&block_claim("data").with(json!({"metadata": {"namespace": "many"}}))).warns_with(&[MISMATCH, "zebra"]);
}

fn block_claim(name: &str) -> Value {
    objects::claim("default", name).with(json!({"spec": {"volumeMode": "Block"}}))
}
