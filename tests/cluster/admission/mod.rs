//! The webhook as kubectl, Helm and other callers see it.

mod bootstrap_race;
mod callers;
mod calls;
mod certificates;
mod classes;
mod defaulting;
mod deleting_callers;
mod legitimate;
mod malformed;
mod no_default;
mod policy;
mod volume_modes;

use serde_json::Value;

use rig::{Api, Cluster, Gate, eventually, objects};

/// A PVC, and a StatefulSet with a claim template. None names a class.
const BLOG: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/charts/blog");
const BLOG_CLAIMS: [&str; 2] = ["blog-uploads", "data-blog-db-0"];

const NO_DEFAULT: &str = "[no-default-class]";

/// A client that counts as a person at a terminal, so the webhook never holds its requests.
fn as_kubectl(cluster: &Cluster) -> Api {
    cluster.api().as_manager("kubectl-create")
}

fn class_of(claim: &Value) -> Option<&str> {
    claim["spec"]["storageClassName"].as_str()
}

fn delete_default(cluster: &Cluster, gate: &Gate, name: &str) {
    cluster.api().delete(&objects::class(name)).succeeds();
    wait_until_default_is(cluster, gate, None);
}

fn create_default(cluster: &Cluster, gate: &Gate, name: &str) {
    cluster.api().create(&objects::default_class(name)).succeeds();
    wait_until_default_is(cluster, gate, Some(name));
}

/// storage-gate and Kubernetes' own plugin each have a cache.
fn wait_until_default_is(cluster: &Cluster, gate: &Gate, default: Option<&str>) {
    gate.wait_until_default_exists(default.is_some());
    let unseen_by_the_gate = objects::claim("kube-system", "probe");
    eventually("the API server has seen the default change", || {
        class_of(&cluster.api().dry_run().create(&unseen_by_the_gate).succeeds()) == default
    });
}
