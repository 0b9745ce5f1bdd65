//! From the last release to this one.

use std::collections::BTreeMap;
use std::time::Duration;
use std::{env, fs, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use rig::objects::{self, With};
use rig::{
    CHART, Cluster, Gate, Helm, Kubernetes, Metrics, NAME, PROVISIONER, Run, Scratch, binary, eventually, repository,
    tools,
};

fn ours(api_version: &str, kind: &str, name: &str) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"namespace": NAME, "name": name}})
}

fn secret() -> Value {
    ours("v1", "Secret", "storage-gate-certs")
}

fn stored_ca(cluster: &Cluster) -> Value {
    cluster.api().read(&secret()).succeeds()["data"].take()
}

#[test]
fn a_secret_of_format_1_keeps_its_ca() {
    let states = objects::from_yaml(&fs::read_to_string(repository("tests/fixtures/upgrade/secrets.yaml")).unwrap());
    let [announced, rotated] = &states[..] else { panic!("the fixture has two Secrets") };
    let cluster = Cluster::start(Kubernetes::V1_34);
    let mut gate = cluster.gate().install();
    for stored in [rotated, announced] {
        gate.replicas.clear();
        cluster.api().delete(&secret()).succeeds();
        cluster.api().create(stored).succeeds();
        gate.restart_with(&[]);
        // It finishes a change of CA just as the release that wrote the fixture did.
        eventually("the Secret is as that release left it", || stored_ca(&cluster) == rotated["data"]);
        let trusted = ["previous.crt", "ca.crt"].map(|key| decoded(&rotated["data"][key])).concat();
        assert_eq!(gate.ca_bundle(), trusted);
        gate.wait_until_called();
    }
}

fn decoded(value: &Value) -> String {
    String::from_utf8(BASE64_STANDARD.decode(value.as_str().unwrap()).unwrap()).unwrap()
}

/// Under `--reuse-values`, a key that is new in values.yaml is absent.
#[test]
fn the_chart_has_the_same_objects_with_the_last_releases_defaults() {
    let copy = Scratch::default();
    copy.command("cp").args(["-R", CHART, &copy.path("chart")]).run().succeeds();
    let rendered = || {
        let output = copy.command(tools::helm(Helm::V4)).args(["template", &copy.path("chart")]).run().succeeds();
        let named = |object: &Value| format!("{} {}", object["kind"], object["metadata"]["name"]);
        Vec::from_iter(objects::from_yaml(&output.stdout).iter().map(named))
    };
    let today = rendered();
    fs::copy(repository("tests/fixtures/upgrade/values.yaml"), copy.path("chart/values.yaml")).unwrap();
    assert_eq!(rendered(), today);
}

#[test]
#[ignore = "builds an earlier commit: make test-upgrade"]
fn rolls_over_on_1_24() {
    rolls_over(Kubernetes::V1_24, "--reuse-values");
}

#[test]
#[ignore = "builds an earlier commit: make test-upgrade"]
fn rolls_over_on_1_29() {
    rolls_over(Kubernetes::V1_29, "--values");
}

#[test]
#[ignore = "builds an earlier commit: make test-upgrade"]
fn rolls_over_on_1_34() {
    rolls_over(Kubernetes::V1_34, "--reuse-values");
    rolls_over(Kubernetes::V1_34, "--values");
}

/// As in a real cluster, Helm changes the RBAC rules and the webhooks at once. Then the pods are replaced one by one.
fn rolls_over(kubernetes: Kubernetes, how: &str) {
    let setting = |name| env::var(name).expect("run `make test-upgrade`");
    let (old, chart) = (setting("STORAGE_GATE_UPGRADE_FROM"), setting("STORAGE_GATE_UPGRADE_TO"));
    let cluster = Cluster::start(kubernetes);
    cluster.install_flux_crds();
    for object in stored_objects() {
        cluster.api().create(&object).succeeds();
    }
    let builder = cluster.gate().through_service().replicas(2).values(json!({"failurePolicy": "Fail"}));
    let mut gate = builder.chart(&format!("{old}/manifests/chart")).install();
    for _ in 0..2 {
        start_pod(&cluster, &mut gate, &format!("{old}/storage-gate"));
    }
    gate.wait_until_called();
    let (ca, bundle, before) = (stored_ca(&cluster), gate.ca_bundle(), Calls::of(&cluster));
    let own_values = cluster.helm(&["get", "values", NAME, "-n", NAME, "-o=json"]).succeeds().stdout;
    let own_values = cluster.scratch().write("values.json", own_values);

    under_traffic(&cluster, || {
        let mut upgrade = vec!["upgrade", NAME, &chart, "-n", NAME, how];
        upgrade.extend((how == "--values").then_some(own_values.as_str()));
        cluster.helm(&upgrade).succeeds();
    });
    // An entry that is new has no caBundle until a pod fills it in. It fails open, on requests that were not checked before.
    eventually("the old pods answer the new entries", || {
        let first = Calls::of(&cluster);
        send_requests(&cluster);
        let second = Calls::of(&cluster);
        let mut new = second.made.iter().filter(|(entry, _)| !before.made.contains_key(*entry));
        second.failed == first.failed && new.all(|(entry, made)| *made > first.made[entry])
    });
    let upgraded = Calls::of(&cluster);
    for (entry, failed) in &before.failed {
        assert_eq!(upgraded.failed[entry], *failed, "calls to {entry} failed");
    }
    eprintln!("{kubernetes:?}, {how}: failed calls until the new entries had the CA: {:?}", upgraded.failed);

    under_traffic(&cluster, || {
        for old in 0..2 {
            start_pod(&cluster, &mut gate, binary());
            let undecided = gate.replicas[old].metrics().sum("storage_gate_decisions_total", &[("decision", "error")]);
            assert_eq!(undecided, 0.0, "{}", gate.replicas[old].log_tail());
            gate.replicas[old].signal("TERM");
            assert!(gate.replicas[old].wait_for_exit().success());
        }
    });
    gate.replicas.drain(..2);
    gate.wait_until_called();
    send_requests(&cluster);
    // The new server can run its checks with the permissions that it has after the upgrade.
    cluster.api().dry_run().create(&kustomization("absent")).warns_with(&["[missing-source]"]);
    let after = Calls::of(&cluster);
    assert_eq!(after.failed, upgraded.failed);
    assert_eq!((stored_ca(&cluster), gate.ca_bundle()), (ca, bundle));
    eprintln!("{kubernetes:?}, {how}: calls in all: {:?}", after.made);
}

/// With the flags that the Deployment has now.
fn start_pod(cluster: &Cluster, gate: &mut Gate, binary: &str) {
    let deployment = cluster.api().read(&ours("apps/v1", "Deployment", NAME)).succeeds();
    let args = deployment["spec"]["template"]["spec"]["containers"][0]["args"].as_array().unwrap();
    let flags = args.iter().filter_map(Value::as_str).filter(|arg| arg.starts_with("--") && !arg.contains("listen="));
    (gate.binary, gate.args) = (binary.into(), flags.map(str::to_owned).collect());
    gate.spawn_replica().wait_until_ready();
}

fn under_traffic(cluster: &Cluster, step: impl FnOnce() + Send) {
    thread::scope(|scope| {
        let step = scope.spawn(step);
        while !step.is_finished() {
            send_requests(cluster);
            thread::sleep(Duration::from_millis(20));
        }
    });
}

fn custom(api_version: &str, kind: &str, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"namespace": "default", "name": "apps"}, "spec": spec})
}

fn kustomization(source: &str) -> Value {
    let spec = json!({"interval": "1h", "prune": true, "sourceRef": {"kind": "GitRepository", "name": source}});
    custom("kustomize.toolkit.fluxcd.io/v1", "Kustomization", spec)
}

fn stored_objects() -> [Value; 7] {
    let source = |kind| {
        custom("source.toolkit.fluxcd.io/v1", kind, json!({"interval": "1h", "url": "https://git.example/apps"}))
    };
    [
        objects::default_class("standard"),
        objects::csi_driver(PROVISIONER),
        objects::claim_of_class("default", "data", "standard"),
        objects::stateful_set("default", "db"),
        objects::volume("disk"),
        source("GitRepository"),
        source("HelmRepository").with(json!({"metadata": {"name": "charts"}})),
    ]
}

/// One round of dry runs, which reaches each webhook entry.
fn send_requests(cluster: &Cluster) {
    let api = cluster.api().dry_run();
    let [class, _, claim, set, volume, ..] = stored_objects();
    for object in [
        objects::class("good"),
        objects::claim("default", "new"),
        objects::deployment_mounting("default", "web", "data")
            .with(json!({"spec": {"strategy": {"type": "Recreate"}}})),
        objects::volume("new"),
        custom("snapshot.storage.k8s.io/v1", "VolumeSnapshot", json!({"source": {"volumeSnapshotContentName": "old"}})),
        kustomization("apps"),
        objects::helm_release("default", "shop"),
    ] {
        api.create(&object).succeeds_quietly();
    }
    let label = json!({"metadata": {"labels": {"team": "shop"}}});
    for object in [&class, &claim, &set, &volume] {
        api.patch(object, &label).succeeds_quietly();
    }
    // These pass the conditions of the entry for updates. The answer must be Kubernetes' own.
    let shared = json!({"spec": {"accessModes": ["ReadWriteMany"]}});
    api.patch(&claim, &shared).fails_with(422, &["spec is immutable"]);
    api.patch(&set, &json!({"spec": {"serviceName": "other"}})).fails_with(422, &["updates to statefulset spec"]);
    api.patch(&volume, &json!({"spec": {"volumeMode": "Block"}})).fails_with(422, &["field is immutable"]);

    let bad = objects::class("bad").with(json!({"parameters": {"reclaimPolicy": "Retain"}}));
    api.create(&bad).fails_with(403, &["[misplaced-field]", "reclaimPolicy"]);
}

/// The API server's counts, by webhook entry.
struct Calls {
    made: BTreeMap<String, u64>,
    failed: BTreeMap<String, u64>,
}

impl Calls {
    fn of(cluster: &Cluster) -> Self {
        let metrics = Metrics { text: cluster.api().get("/metrics").text };
        let kinds = "mutatingwebhookconfigurations,validatingwebhookconfigurations";
        let entries = cluster.kubectl(&["get", kinds, "-o=jsonpath={..webhooks[*].name}"]).succeeds().stdout;
        let mut calls = Self { made: BTreeMap::new(), failed: BTreeMap::new() };
        for entry in entries.split(' ') {
            let count = |metric: &str, labels: &[(&str, &str)]| {
                metrics.sum(&format!("apiserver_admission_webhook_{metric}"), &[labels, &[("name", entry)]].concat())
                    as u64
            };
            let failed =
                count("fail_open_count", &[]) + count("rejection_count", &[("error_type", "calling_webhook_error")]);
            calls.failed.insert(entry.into(), failed);
            calls.made.insert(entry.into(), count("request_total", &[]));
        }
        calls
    }
}
