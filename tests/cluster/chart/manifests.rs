//! `manifests/install*.yaml`, for those who do not use Helm.

use std::{env, fs};

use serde_json::json;

use super::{find, installed, render, template};
use rig::{Cluster, Helm, Kubernetes, NAME, repository};

const ANY_VERSION: &str = "manifests/install.yaml";
const FROM_1_28: &str = "manifests/install-1.28.yaml";

const NAMESPACE: &str = "\
apiVersion: v1
kind: Namespace
metadata:
  name: storage-gate
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
";

#[test]
fn are_rendered_from_the_chart() {
    let files = [
        (ANY_VERSION, Kubernetes::V1_24, "1.24 and later. From 1.28, install-1.28.yaml makes fewer calls"),
        (FROM_1_28, Kubernetes::V1_29, "1.28 and later"),
    ];
    for (file, kubernetes, versions) in files {
        let objects = template(Helm::V3_19, kubernetes, &json!({})).succeeds().stdout;
        let expected = format!(
            "# For Kubernetes {versions}.\n# `make manifests` renders this file from the chart.\n{NAMESPACE}{objects}"
        );
        if env::var_os("STORAGE_GATE_WRITE_MANIFESTS").is_some() {
            fs::write(repository(file), &expected).unwrap();
        }
        let committed = fs::read_to_string(repository(file)).unwrap();
        assert!(committed == expected, "{file} is stale: run `make manifests`");
    }
}

#[test]
fn name_the_image_of_this_version() {
    let objects = render(&json!({}));
    let image = &find(&objects, "Deployment")["spec"]["template"]["spec"]["containers"][0]["image"];
    assert_eq!(image, concat!("storage-gate:", env!("CARGO_PKG_VERSION")), "update Chart.yaml");
}

/// Applies and deletes each file that suits the cluster.
pub fn apply_and_delete(cluster: &Cluster) {
    let apply = |file| cluster.kubectl(&["apply", "-f", &repository(file)]);
    let first = apply(ANY_VERSION).succeeds();
    assert_eq!(first.stderr, "", "neither Pod Security nor the API server may warn");
    assert_eq!(installed(cluster).len(), 16);

    if cluster.kubernetes() == Kubernetes::V1_24 {
        // The reason for two files.
        apply(FROM_1_28).fails_with(&["unknown field"]);
    } else {
        apply(FROM_1_28).succeeds();
        let stored =
            cluster.kubectl(&["get", "validatingwebhookconfiguration", NAME, "-o=jsonpath={..matchConditions}"]);
        stored.succeeds_with(&["uses-storage"]);
    }

    // With no controllers here, the namespace never finishes terminating.
    cluster.kubectl(&["delete", "--wait=false", "-f", &repository(ANY_VERSION)]).succeeds();
    assert_eq!(installed(cluster), [""; 0]);
}
