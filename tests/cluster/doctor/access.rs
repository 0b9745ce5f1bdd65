use serde_json::json;

use super::{commands, doctor, fail_provisioning, run};
use rig::objects::{self, With};
use rig::{Cluster, Kubernetes, Run, binary, eventually, flux};

/// The flag for a user who may list these resources in `shop`, and nothing else.
fn reader(cluster: &Cluster, name: &str, resources: &str) -> String {
    let kubectl = |args: &[&str]| cluster.kubectl(&[&["-n", "shop", "create"], args].concat()).succeeds();
    kubectl(&["serviceaccount", name]);
    kubectl(&["role", name, "--verb=list", &format!("--resource={resources}")]);
    kubectl(&["rolebinding", name, &format!("--role={name}"), &format!("--serviceaccount=shop:{name}")]);
    let flag = format!("--kubeconfig={}", cluster.kubeconfig_for("shop", name));
    eventually("the role binding applies", || cluster.kubectl(&[&flag, "get", "pvc", "-n", "shop"]).success());
    flag
}

#[test]
fn a_tenant_with_flux_is_told_what_was_not_checked() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let api = cluster.api();
    flux::install(&cluster);
    cluster.create_namespace("shop");
    api.create(&objects::class("standard")).succeeds();
    for name in ["failing", "young"] {
        api.create(&objects::claim_of_class("shop", name, "standard")).succeeds();
    }
    fail_provisioning(&cluster, &objects::claim("shop", "failing"), "2025-01-01T00:00:00Z", "no capacity");
    flux::create_waiting(api, flux::release("shop", "orphan"), "shop/gone");
    flux::create_waiting(api, flux::release("shop", "web"), "default/db");
    flux::create_stalled(api, &flux::release("default", "db"), "context deadline exceeded");
    let _gate = cluster.gate().start();

    let tenant = reader(&cluster, "tenant", "pvc,events,helmreleases");
    let report = doctor(&cluster, &[&tenant, "-n", "shop"]);
    // The class, the source and the other release are not reported as missing.
    report.has_exactly(&["flux-failed web", "missing-dependency orphan", "provisioning-failed failing"], &[]);
    report.error("web", &["\"default/db\", which you do not have permission to read"]);
    assert!(commands(report.error("failing", &["no capacity"]))[0].starts_with("kubectl --kubeconfig "));
    let not_checked: Vec<_> = report.0["notChecked"].as_array().unwrap().iter().map(|entry| &entry["kind"]).collect();
    for kind in ["StorageClass", "Pod", "VolumeAttachment", "Helm release", "Kustomization", "storage-gate"] {
        assert!(not_checked.contains(&&json!(kind)), "{kind} is missing from {not_checked:?}");
    }
    assert!(not_checked.contains(&&json!("Helm release in a ConfigMap")), "{not_checked:?}");
    assert!(!not_checked.contains(&&json!("PersistentVolumeClaim")));
    assert_eq!(run(&cluster, &[&tenant]).fails_with(&["nothing was checked", "try -n"]).code, Some(2));
    assert_eq!(run(&cluster, &[&tenant, "-n", "default"]).fails_with(&["nothing was checked"]).code, Some(2));

    // `check --cluster` reads the same, in the namespaces of its input.
    let block = objects::claim_of_class("shop", "raw", "standard").with(json!({"spec": {"volumeMode": "Block"}}));
    api.create(&block).succeeds();
    let waiting = |name, on| flux::release("shop", name).with(json!({"spec": {"dependsOn": [on]}}));
    let input = [
        objects::deployment_mounting("shop", "app", "raw"),
        waiting("orphan", json!({"name": "gone"})),
        waiting("web", json!({"namespace": "default", "name": "db"})),
    ];
    let input = input.map(|object| object.to_string()).join("\n");
    let checked = cluster.command(binary()).args(["check", "-", "--cluster", &tenant]).run_with_input(&input);
    let checked = checked.succeeds_with(&["[volume-mode-mismatch]", "\"shop/gone\", which does not exist"]);
    assert!(!checked.stdout.contains("default/db\", which"), "{}", checked.stdout);
}

#[test]
fn lists_are_paged_and_the_configuration_applies() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    for number in 0..510 {
        cluster.api().create(&objects::claim_of_class("default", &format!("data-{number:03}"), "gone")).succeeds();
    }
    assert_eq!(doctor(&cluster, &[]).ids("deny").len(), 510);
    run(&cluster, &[]).fails_with(&["... and 490 more", "1 problem, affecting 510 objects."]);

    // A trial softens the rules, and what is stuck is still stuck.
    let unused = objects::class("unused").with(json!({"parameters": {"reclaimPolicy": "Retain"}}));
    cluster.api().create(&unused).succeeds();
    let config = |yaml: &str| format!("--config={}", cluster.scratch().write("gate.yaml", yaml));
    let trial = doctor(&cluster, &[&config("mode: warn")]);
    assert_eq!((trial.ids("deny").len(), trial.ids("warn")), (510, vec!["misplaced-field unused".to_owned()]));
    doctor(&cluster, &[&config("rules: {class-not-found: 'off'}")]).has_exactly(&["misplaced-field unused"], &[]);
}

#[test]
fn it_exits_with_2_when_it_cannot_run() {
    let mut cluster = Cluster::start(Kubernetes::V1_34);
    let fails =
        |cluster: &Cluster, args: &[&str], cause| assert_eq!(run(cluster, args).fails_with(&[cause]).code, Some(2));
    fails(&cluster, &["-n", "defualt"], "there is no namespace \"defualt\". Did you mean \"default\"?");
    fails(&cluster, &["-n", "../nodes"], "a namespace may contain only lower-case letters");
    fails(&cluster, &["--context", "other"], "no cluster to reach");
    cluster.stop_api_server();
    fails(&cluster, &[], "cannot reach the cluster");
}
