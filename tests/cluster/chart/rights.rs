//! What the ServiceAccounts of storage-gate and the audit may do, as the API server's authorizer sees it.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use storage_gate::model::Kind;

use super::CA;
use rig::{AUDIT, Cluster, Kubernetes, NAME, eventually};

const GATE: &str = "--as=system:serviceaccount:storage-gate:storage-gate";

#[test]
fn are_the_least_that_it_needs() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let can = |question: &str| {
        let args: Vec<_> = ["auth", "can-i", GATE].into_iter().chain(question.split(' ')).collect();
        let answer = cluster.kubectl(&args);
        assert!(["yes\n", "no\n"].contains(&answer.stdout.as_str()), "{}", answer.text());
        answer.success()
    };
    let own_ca = [
        "update secret/storage-gate-certs -n storage-gate",
        "patch mutatingwebhookconfiguration/storage-gate",
        "patch validatingwebhookconfiguration/storage-gate",
    ];

    cluster.gate().install();
    eventually("the roles apply", || own_ca.into_iter().all(can));
    for watched in
        ["storageclasses", "csinodes", "nodes", "deployments", "statefulsets", "daemonsets", "jobs", "cronjobs"]
    {
        assert!(can(&format!("watch {watched} -A")), "the gate may not watch {watched}");
    }
    assert!(can("list persistentvolumeclaims -A") && can("list volumeattributesclasses"));
    for question in [
        "list secrets -n storage-gate",
        "create secrets -n storage-gate",
        "get secret/sh.helm.release.v1.storage-gate.v1 -n storage-gate",
        "get secret/storage-gate-certs -n default",
        "get configmaps -n storage-gate",
        "get pods -A",
        "get nodes --subresource=proxy",
        "list customresourcedefinitions",
        "watch persistentvolumeclaims -A",
        "patch validatingwebhookconfiguration/another",
        "create validatingwebhookconfigurations",
    ] {
        assert!(!can(question), "the gate may {question}");
    }
    assert_eq!(
        Vec::from_iter(writable(&cluster, NAME)),
        ["events", "mutatingwebhookconfigurations", "secrets", "validatingwebhookconfigurations"]
    );

    audit_reads_what_doctor_does_but_no_secret(&cluster);

    cluster.gate().values(json!({"certificates": {"source": "secret", "caBundle": CA}})).install();
    eventually("the rights of its own CA are gone", || !own_ca.into_iter().any(can));
    assert_eq!(Vec::from_iter(writable(&cluster, NAME)), ["events"]);
}

fn audit_reads_what_doctor_does_but_no_secret(cluster: &Cluster) {
    let rules = rules(cluster, AUDIT);
    let verbs = |kind: Kind| {
        let has = |list: &Value, word: &str| strings(list).iter().any(|it| it == word || it == "*");
        let about =
            rules.iter().filter(|it| has(&it["apiGroups"], kind.group()) && has(&it["resources"], kind.plural()));
        Vec::from_iter(about.flat_map(|rule| strings(&rule["verbs"])))
    };
    for kind in Kind::listed().chain([Kind::Pod, Kind::Application, Kind::K3sHelmChart, Kind::HelmChartConfig]) {
        assert_eq!(verbs(kind), ["list"], "{kind}");
    }
    assert!(verbs(Kind::Secret).is_empty() && verbs(Kind::ConfigMap).is_empty());
    assert_eq!(
        Vec::from_iter(writable(cluster, AUDIT)),
        ["clusterpolicyreports", "clusterreports", "events", "policyreports", "reports"]
    );
    for rule in rules.iter().filter(|rule| rule["resources"].to_string().contains("reports")) {
        assert_eq!(rule["resourceNames"], json!([NAME]));
    }
}

fn rules(cluster: &Cluster, account: &str) -> Vec<Value> {
    let review =
        json!({"apiVersion": "authorization.k8s.io/v1", "kind": "SelfSubjectRulesReview", "spec": {"namespace": NAME}});
    let granted = cluster.api().with_token(&cluster.api().token(NAME, account)).create(&review).succeeds();
    granted["status"]["resourceRules"].as_array().unwrap().clone()
}

fn strings(list: &Value) -> Vec<String> {
    serde_json::from_value(list.clone()).unwrap()
}

/// All resources on which the account has a verb other than get, list and watch.
fn writable(cluster: &Cluster, account: &str) -> BTreeSet<String> {
    rules(cluster, account)
        .iter()
        .filter(|rule| strings(&rule["verbs"]).iter().any(|verb| !["get", "list", "watch"].contains(&verb.as_str())))
        .flat_map(|rule| strings(&rule["resources"]))
        // Every account may ask about itself.
        .filter(|resource| !resource.starts_with("selfsubject"))
        .collect()
}
