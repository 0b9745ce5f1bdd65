//! A Block claim that a workload mounts as a filesystem.

use serde_json::{Value, json};

use super::create_default;
use crate::rig::objects::{self, With};
use crate::rig::{Cluster, Kubernetes, PROVISIONER};

const MISMATCH: &str = "[volume-mode-mismatch]";

#[test]
fn is_reported_in_either_order_of_apply() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let api = cluster.api();
    api.create(&objects::csi_driver(PROVISIONER)).succeeds();
    let gate = cluster.gate().start();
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

    let mut in_one_object = objects::stateful_set("default", "db");
    api.dry_run().create(&in_one_object).succeeds_quietly();
    in_one_object["spec"]["volumeClaimTemplates"][0]["spec"]["volumeMode"] = json!("Block");
    api.create(&in_one_object).fails_with(403, &[MISMATCH, "StatefulSet", "Fix:"]);
}

fn block_claim(name: &str) -> Value {
    objects::claim("default", name).with(json!({"spec": {"volumeMode": "Block"}}))
}
