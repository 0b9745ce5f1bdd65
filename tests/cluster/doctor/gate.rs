use serde_json::json;

use super::{commands, doctor, run, run_fix, shell};
use rig::objects::{self, With};
use rig::{Cluster, Kubernetes, NAME, eventually};

#[test]
fn the_dry_run_proves_the_gate_in_any_configuration_and_stores_nothing() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    assert_eq!(doctor(&cluster, &[]).has_exactly(&[], &[]).0["gate"], "not-installed");

    let silenced = "{mode: warn, rules: {no-default-class: 'off', no-matching-volume: 'off'}}";
    let gate = cluster.gate().through_service().config(silenced).values(json!({"excludedNamespaces": ["default"]}));
    let mut gate = gate.start();
    for args in [&[][..], &["-n", "kube-system"]] {
        assert_eq!(doctor(&cluster, args).has_exactly(&[], &[]).0["gate"], "reached");
    }
    assert!(cluster.api().list("/api/v1/persistentvolumeclaims").is_empty());

    gate.replicas.clear();
    doctor(&cluster, &[]).has_exactly(&["gate-unreachable storage-gate"], &[]).error(NAME, &["admitted without it"]);
    run(&cluster, &[]).fails_with(&["kubectl rollout restart deployment storage-gate -n storage-gate"]);
}

#[test]
fn half_a_gate_and_one_that_fails_closed_are_problems() {
    let cluster = Cluster::start(Kubernetes::V1_24);
    let mut gate = cluster.gate().values(json!({"failurePolicy": "Fail"})).start();
    run(&cluster, &[]).succeeds_with(&["The API server reaches storage-gate."]);

    cluster.kubectl(&["delete", "mutatingwebhookconfiguration", NAME]).succeeds();
    eventually("the API server has dropped /mutate", || doctor(&cluster, &[]).0["gate"] == "unreachable");
    doctor(&cluster, &[]).error(NAME, &["its /mutate webhook"]);

    gate.replicas.clear();
    doctor(&cluster, &[]).error(NAME, &["PVCs are refused", "connection refused"]);
}

#[test]
fn refusals_are_found_afterwards_and_the_probe_annotation_excuses_none() {
    let cluster = Cluster::builder(Kubernetes::V1_24).controllers().start();
    let _gate = cluster.gate().start();
    let posing = json!({"metadata": {"annotations": {"storage-gate.dev/probe": "doctor"}}});
    cluster.apply(objects::claim("default", "lost").with(posing)).fails_with(&["[no-default-class]"]);
    cluster.wait_for_event("lost", "Denied");
    doctor(&cluster, &[]).has_exactly(&[], &["refused-by-gate lost"]);

    cluster.api().create(&objects::stateful_set("default", "db")).succeeds();
    cluster.wait_for_event("data-db-0", "Denied");
    let report = doctor(&cluster, &[]);
    report.has_exactly(&["statefulset-no-default-class db"], &["refused-by-gate lost"]).error("db", &["\"data-db-0\""]);
}

#[test]
fn a_generated_name_is_one_refusal_and_lost_rights_are_an_error() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let gate = cluster.gate().arg("--hold=3s").start();
    cluster.api().create(&objects::class("standard")).succeeds();
    let claim = objects::claim("default", "").with(json!({"metadata": {"name": null, "generateName": "scratch-"}}));
    for _ in 0..3 {
        cluster.api().create(&claim).fails_with(429, &["[no-default-class]"]);
    }
    cluster.wait_for_event("scratch-*", "Held");
    let report = doctor(&cluster, &[]);
    run_fix(&cluster, report.has_exactly(&[], &["refused-by-gate scratch-*"]).finding("refused-by-gate", "scratch-*"));
    gate.wait_until_default_exists(true);
    eventually("the PVC is created", || cluster.api().create(&claim).success());
    doctor(&cluster, &[]).has_exactly(&[], &[]);

    cluster.kubectl(&["delete", "clusterrolebinding", NAME]).succeeds();
    eventually("the gate has lost its rights", || doctor(&cluster, &[]).0["gate"] == "cannot-read");
    let report = doctor(&cluster, &[]);
    let problem = report
        .has_exactly(&["gate-cannot-read storage-gate"], &[])
        .error(NAME, &["storageclasses", "admits objects without the checks"]);
    shell(&cluster, commands(problem)[0]).fails_with(&["clusterrolebindings", "not found"]);
}
