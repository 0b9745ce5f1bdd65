//! The configuration file and the ignore annotation.

use serde_json::{Value, json};

use super::{NO_DEFAULT, as_kubectl};
use rig::objects::{self, With};
use rig::{Cluster, Kubernetes, PROVISIONER, assert_contains};

#[test]
fn modes_rule_actions_and_exemptions() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    cluster.api().create(&objects::csi_driver(PROVISIONER)).succeeds();
    cluster.api().create(&ignoring(objects::namespace("exempt"), "no-default-class")).succeeds();

    the_ignore_annotation(&cluster);
    a_trial_in_warn_mode(&cluster);
    a_strict_configuration(&cluster);
}

fn ignoring(object: Value, rules: &str) -> Value {
    object.with(json!({"metadata": {"annotations": {"storage-gate.dev/ignore": rules}}}))
}

fn indented_class() -> Value {
    objects::class("indented").with(json!({"parameters": {"reclaimPolicy": "Retain"}}))
}

fn the_ignore_annotation(cluster: &Cluster) {
    cluster.create_namespace("excluded");
    let _gate = cluster.gate().values(json!({"excludedNamespaces": ["excluded"]})).start();
    let api = as_kubectl(cluster).dry_run();
    let claim = objects::claim("default", "data");

    api.create(&ignoring(claim.clone(), "class-not-found")).fails_with(403, &[NO_DEFAULT]);
    api.create(&ignoring(claim, "class-not-found, no-default-class")).succeeds_quietly();
    api.create(&ignoring(indented_class(), "misplaced-field")).succeeds_quietly();
    for namespace in ["exempt", "excluded", "kube-system", "storage-gate"] {
        api.create(&objects::claim(namespace, "data")).succeeds_quietly();
    }
}

fn a_trial_in_warn_mode(cluster: &Cluster) {
    let _gate = cluster.gate().config("mode: warn").start();
    for (manager, reason) in [("kubectl", "WouldDeny"), ("helm", "WouldHold")] {
        cluster.api().as_manager(manager).create(&objects::claim("default", manager)).warns_with(&[NO_DEFAULT]);
        assert_contains(&cluster.wait_for_event(manager, reason), &[NO_DEFAULT]);
    }
    cluster.api().dry_run().create(&indented_class()).warns_with(&["[misplaced-field]"]);
}

fn a_strict_configuration(cluster: &Cluster) {
    let config = "\
allowIgnoreAnnotation: false
reconcilers: [our-operator]
rules:
  class-not-found: deny
  misplaced-field: warn
  ignored-default-marker: off
";
    let _gate = cluster.gate().config(config).start();
    let api = as_kubectl(cluster).dry_run();
    let claim = objects::claim("default", "data");

    api.create(&ignoring(claim.clone(), "no-default-class")).fails_with(403, &[NO_DEFAULT]);
    api.create(&objects::claim("exempt", "data")).fails_with(403, &[NO_DEFAULT]);
    cluster.api().as_manager("our-operator").create(&claim).warns_with(&[NO_DEFAULT]);

    api.create(&objects::claim_of_class("default", "other", "missing"))
        .fails_with(403, &["[class-not-found]", "missing"]);
    api.create(&indented_class()).warns_with(&["[misplaced-field]"]);
    let marker = json!({"metadata": {"annotations": {"storageclass.kubernetes.io/is-default-class": "True"}}});
    api.create(&objects::class("marked").with(marker)).succeeds_quietly();
}
