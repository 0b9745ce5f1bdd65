//! What a run asks of discovery, counted in the API server's audit log, while an aggregated API is dead.
//! 1.24 has one discovery document for each version of a group, and 1.34 has the aggregated one too.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};
use storage_gate::cluster::Connection;

use rig::{Cluster, Kubernetes, Run, Scratch, binary, eventually, flux, objects, repository};

const DEAD: &str = "metrics.k8s.io/v1beta1";
const RELEASE: &str = "apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: app, namespace: default}
spec:
  chartRef: {kind: OCIRepository, name: app}
";

#[test]
fn on_1_24_with_flux() {
    each_version_is_asked_once(Kubernetes::V1_24);
}

#[test]
fn on_1_34_with_flux() {
    each_version_is_asked_once(Kubernetes::V1_34);
}

fn each_version_is_asked_once(kubernetes: Kubernetes) {
    let scratch = Scratch::default();
    let rule = json!({"level": "Metadata", "users": ["system:serviceaccount:default:reader"]});
    let policy = json!({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [rule]});
    let (policy, log) = (scratch.write("policy.json", policy.to_string()), scratch.path("audit.log"));
    let cluster = Cluster::builder(kubernetes)
        .api_server_flag(&format!("--audit-policy-file={policy}"))
        .api_server_flag(&format!("--audit-log-path={log}"))
        .start();
    cluster.workload_api("reader");
    let kubeconfig = cluster.kubeconfig_for("default", "reader");

    let gate = cluster.gate().start();
    flux::install(&cluster);
    eventually("the server watches the CRD that came after it", || {
        gate.metrics().sum("storage_gate_watch_up", &[("resource", "helmreleases")]) > 0.0
    });
    drop(gate);

    // `doctor` reads all of discovery only for such a failure.
    let recording = fs::read_to_string(repository("tests/recordings/flux/release-crd-missing.json")).unwrap();
    flux::create_uninstallable(cluster.api(), &flux::release("default", "web"), &missing_kind_error(&recording));
    cluster.api().create(&objects::default_class("standard")).succeeds();
    cluster.kubectl(&["create", "-f", &repository("tests/fixtures/dead-apiservice.json")]).succeeds();
    eventually("the aggregated API is dead, and listed", || {
        cluster.api().get(&format!("/apis/{DEAD}")).status == 503 && cluster.api().get("/apis").text.contains(DEAD)
    });

    let chart = repository("tests/fixtures/charts/shop");
    for args in [&["doctor"][..], &["check", "--cluster", "--chart", &chart, "-"]] {
        let before = fs::read_to_string(&log).unwrap().len();
        let output = cluster.command(binary()).env("KUBECONFIG", &kubeconfig).args(args).run_with_input(RELEASE);
        assert!(matches!(output.code, Some(0 | 1)), "{}", output.text());
        let asked = discovery_requests(&fs::read_to_string(&log).unwrap()[before..]);
        assert!(asked.contains_key(&format!("/apis/{DEAD}")), "{args:?}: {asked:?}");
        assert!(asked.values().all(|count| *count == 1), "{args:?}: {asked:?}");
    }

    let connection = Connection { kubeconfig: Some(kubeconfig.into()), context: None };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let served = runtime.block_on(async { connection.connect().await.unwrap().discover().await.unwrap() });
    assert_eq!(served.serves("v1", "Pod"), Some(true));
    assert_eq!(served.serves("apps/v1", "Scale"), Some(false));
    assert_eq!(served.serves("absent.test/v1", "Widget"), Some(false));
    assert_eq!(served.serves(DEAD, "PodMetrics"), None);
}

fn missing_kind_error(recording: &str) -> String {
    let start = recording.find("unable to build kubernetes objects").unwrap();
    let rest = format!("\"{}", &recording[start..]);
    serde_json::Deserializer::from_str(&rest).into_iter().next().unwrap().unwrap()
}

/// How often each path that names no resource was requested.
fn discovery_requests(audit_log: &str) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for event in audit_log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
        if event["stage"] == "RequestReceived" && event["objectRef"].is_null() {
            *counts.entry(event["requestURI"].as_str().unwrap().to_owned()).or_default() += 1;
        }
    }
    counts
}
