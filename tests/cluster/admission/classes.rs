//! StorageClasses: the one indent, default markers, and classes that were broken before storage-gate was installed.

use std::fs;

use serde_json::json;

use super::create_default;
use rig::objects::{self, With};
use rig::{Cluster, Gate, Kubernetes, PROVISIONER, assert_contains, repository};

fn gp2_retain(state: &str) -> String {
    fs::read_to_string(repository(&format!("tests/fixtures/one-indent/class-{state}.yaml"))).unwrap()
}

#[test]
fn broken_classes_are_rejected_and_old_ones_can_be_repaired() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    for driver in ["ebs.csi.aws.com", PROVISIONER] {
        cluster.api().create(&objects::csi_driver(driver)).succeeds();
    }
    for old in ["old", "terminating"] {
        cluster.apply(gp2_retain("indented").replace("gp2-retain", old)).succeeds();
    }
    let gate = cluster.gate().values(json!({"failurePolicy": "Fail"})).start();

    the_indent(&cluster);
    a_drivers_own_chart(&cluster);
    a_typo_in_an_exemption(&cluster);
    an_old_broken_class(&cluster);
    a_terminating_class(&cluster);
    default_markers(&cluster, &gate);
}

fn the_indent(cluster: &Cluster) {
    let message = ["[misplaced-field]", "StorageClass", "gp2-retain", "parameters", "Fix:", "reclaimPolicy: Retain"];
    let denial = cluster.apply(gp2_retain("indented")).fails_with(&message).fails_with(&["Forbidden"]);
    // Flux with `force` deletes the object when it reads these words.
    assert!(!denial.text().contains("immutable"), "{}", denial.text());
    assert_contains(&cluster.wait_for_event("gp2-retain", "Denied"), &["[misplaced-field]"]);

    assert_eq!(cluster.apply(gp2_retain("mended")).succeeds().stderr, "");
}

/// Helm creates classes before CSIDrivers.
fn a_drivers_own_chart(cluster: &Cluster) {
    let (chart, driver) = (cluster.scratch(), "file.csi.azure.com");
    chart.write("driver/Chart.yaml", "{apiVersion: v2, name: driver, version: 1.0.0}");
    chart.write("driver/templates/driver.yaml", objects::csi_driver(driver).to_string());
    chart
        .write("driver/templates/class.yaml", objects::class("files").with(json!({"provisioner": driver})).to_string());
    assert_eq!(cluster.helm(&["install", "driver", &chart.path("driver")]).succeeds().stderr, "");
}

fn a_typo_in_an_exemption(cluster: &Cluster) {
    let typo = json!({"metadata": {"annotations": {"storage-gate.dev/ignore": "driver-refuses-cliam"}}});
    let meant = ["[unknown-ignored-rule]", "Did you mean", "driver-refuses-claim"];
    cluster.api().dry_run().create(&objects::class("slip").with(typo.clone())).warns_with(&meant);
    cluster.api().create(&objects::namespace("slip").with(typo)).succeeds();
    let shared =
        objects::claim_of_class("slip", "data", "gp2-retain").with(json!({"spec": {"accessModes": ["ReadWriteMany"]}}));
    cluster
        .api()
        .create(&shared)
        .fails_with(403, &["says \"driver-refuses-cliam\"; to skip this rule, write driver-refuses-claim."]);
}

fn an_old_broken_class(cluster: &Cluster) {
    assert_eq!(cluster.kubectl(&["annotate", "storageclass", "old", "owner=nobody"]).succeeds().stderr, "");
    // A mistake that the update adds is still denied. The denial does not mention the old mistake.
    let denial = cluster
        .kubectl(&["annotate", "storageclass", "old", "storageclass.kubernetes.io/is-default-class=True"])
        .fails_with(&["[ignored-default-marker]"]);
    assert!(!denial.text().contains("[misplaced-field]"), "{}", denial.text());
    cluster.kubectl(&["delete", "storageclass", "old"]).succeeds();
}

fn a_terminating_class(cluster: &Cluster) {
    let (api, class) = (cluster.api(), objects::class("terminating"));
    api.patch(&class, &json!({"metadata": {"finalizers": ["example.com/keep"]}})).succeeds();
    api.delete(&class).succeeds();
    let ignored_marker = json!({"storageclass.kubernetes.io/is-default-class": "yes"});
    api.patch(&class, &json!({"metadata": {"annotations": ignored_marker}})).succeeds();
    api.patch(&class, &json!({"metadata": {"finalizers": null}})).succeeds();
    assert_eq!(api.read(&class).status, 404);
}

fn default_markers(cluster: &Cluster, gate: &Gate) {
    let markers = [
        json!({"annotations": {"storageclass.kubernetes.io/is-default-class": "True"}}),
        json!({"annotations": {"storageclass.kubernetes.io/is-default": "true"}}),
        json!({"labels": {"storageclass.kubernetes.io/is-default-class": "true"}}),
    ];
    for marker in markers {
        let class = objects::class("marked").with(json!({"metadata": marker}));
        cluster.api().create(&class).fails_with(403, &["[ignored-default-marker]", "marked", "Fix:"]);
    }

    create_default(cluster, gate, "standard");
    cluster.apply(objects::default_class("another")).succeeds_with(&["Warning:", "[second-default-class]", "standard"]);
}
