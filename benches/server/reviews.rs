//! The objects under load, as an API server presents them after `kubectl apply`.

use serde_json::{Value, json};

use rig::objects::{self, With};
use rig::{Cluster, Run, tools};

/// A catalogued driver, so that its rules run.
pub const DRIVER: &str = "ebs.csi.aws.com";

pub fn default_class() -> Value {
    objects::default_class("gp3")
        .with(json!({"provisioner": DRIVER, "parameters": {"type": "gp3", "encrypted": "true"}}))
}

pub fn claim(name: &str) -> Value {
    let labels =
        json!({"app.kubernetes.io/name": "shop", "app.kubernetes.io/instance": "shop", "helm.sh/chart": "shop-1.2.3"});
    objects::claim("default", name).with(json!({"metadata": {"labels": labels}}))
}

/// Takes a cluster without the gate, which would refuse the class.
pub fn of_claim_and_bad_class(cluster: &Cluster) -> (String, String) {
    let as_stored = |object: Value| -> Value {
        let mut kubectl = cluster.command(tools::kubectl());
        kubectl.args(["apply", "--dry-run=server", "--show-managed-fields", "-o", "json", "-f", "-"]);
        serde_json::from_str(&kubectl.run_with_input(&object.to_string()).succeeds().stdout).unwrap()
    };
    let parameters = json!({"type": "gp2", "fsType": "ext4", "reclaimPolicy": "Retain"});
    let class =
        objects::class("gp2-retain").with(json!({"provisioner": "kubernetes.io/aws-ebs", "parameters": parameters}));
    let of_class = json!({"request": {"namespace": null, "kind": {"group": "storage.k8s.io", "kind": "StorageClass"}}});
    let class_review = objects::claim_review(&as_stored(class)).with(of_class);
    (objects::claim_review(&as_stored(claim("data"))).to_string(), class_review.to_string())
}
