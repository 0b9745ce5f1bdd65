//! The dashboard's queries and the audit's alerts, on a real Prometheus that scrapes storage-gate and the audit.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{alerts, find, find_of_audit, render};
use rig::objects::{self, With};
use rig::{Cluster, Daemon, Kubernetes, NAME, PROVISIONER, Prometheus, Run, eventually_some, tools};

fn dashboard(name: &str) -> Value {
    let objects = render(&json!({"name": name, "dashboard": {"enabled": true}}));
    let map = find(&objects, "ConfigMap");
    assert_eq!(map["metadata"]["labels"]["grafana_dashboard"], "1");
    serde_json::from_str(map["data"][format!("{name}.json")].as_str().unwrap()).unwrap()
}

/// The scrape job that the Prometheus Operator generates from a ServiceMonitor.
fn job(monitor: &Value, target: &Daemon) -> Value {
    let endpoint = &monitor["spec"]["endpoints"][0];
    json!({
        "job_name": monitor["metadata"]["name"],
        "metrics_path": endpoint["path"],
        "honor_labels": endpoint["honorLabels"] == true,
        "static_configs": [{"targets": [target.health.to_string()], "labels": {"namespace": NAME}}],
    })
}

#[test]
fn every_panel_has_data() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let api = cluster.api();
    api.create(&objects::csi_driver(PROVISIONER)).succeeds();
    api.create(&objects::class("fast").with(json!({"parameters": {"csi.storage.k8s.io/fs-type": "xfs"}}))).succeeds();
    for claim in [objects::claim_of_class("default", "blocked", "fast"), objects::claim("default", "classless")] {
        api.create(&claim).succeeds();
    }
    api.create(&objects::volume("spare").with(json!({"spec": {"storageClassName": "spare"}}))).succeeds();
    let (gate, audit) = (cluster.gate().config("mode: warn").start(), cluster.audit(&[]));
    let chart = render(&json!({"serviceMonitor": {"enabled": true}}));
    let prometheus = Prometheus::start(&[
        job(find(&chart, "ServiceMonitor"), &gate.replicas[0]),
        job(find_of_audit(&chart, "ServiceMonitor"), &audit),
    ]);
    cluster.command(tools::promtool()).args(["check", "metrics"]).run_with_input(&audit.metrics().text).succeeds();

    let ignored = json!({"metadata": {"annotations": {"storage-gate.dev/ignore": "no-default-class"}}});
    api.create(&objects::claim("default", "exempt").with(ignored)).succeeds();
    api.create(&objects::claim("kube-public", "tried")).succeeds();
    let samples = |expression: &Value| {
        let mut expression = expression.as_str().unwrap().to_owned();
        for (variable, value) in [("$__range_s", "3600"), ("$__range", "1h"), ("$__rate_interval", "1m")] {
            expression = expression.replace(variable, value);
        }
        eventually_some(&format!("there is data for {expression}"), || {
            // A quantile needs traffic between two scrapes.
            api.dry_run().create(&objects::claim_of_class("default", "traffic", ""));
            Some(prometheus.query(&expression)).filter(|samples| samples.iter().any(|(_, value)| value.is_finite()))
        })
    };
    audit.wait_for_pass("succeeded");
    let (dashboard, mut shown) = (dashboard(NAME), BTreeMap::new());
    for panel in dashboard["panels"].as_array().unwrap() {
        for target in panel["targets"].as_array().unwrap() {
            shown.insert(panel["title"].as_str().unwrap(), samples(&target["expr"]));
        }
    }
    assert_eq!(shown["Blocked objects"], [(json!({}), 1.0)]);
    assert_eq!(shown["Unused disks"], [(json!({"state": "available"}), f64::from(1 << 30))]);
    assert_eq!(shown["Gate replicas up"], [(json!({}), 1.0)]);
    assert!(
        shown["Trial: what would have been refused, and where"]
            .iter()
            .all(|(labels, _)| { labels["object_namespace"] == "kube-public" && labels["rule"] == "no-default-class" })
    );
    // Neither a class nor a PVC takes on the namespace of the audit's pod.
    let problems = &shown["Problems now"];
    assert!(problems.contains(&(json!({"rule": "reserved-parameter", "severity": "deny"}), 1.0)), "{problems:?}");
    let classless = json!({"namespace": "default", "rule": "no-default-class", "severity": "deny"});
    assert!(problems.contains(&(classless, 1.0)), "{problems:?}");

    for rule in alerts::audit_rules()["groups"][0]["rules"].as_array().unwrap() {
        let is_due = !prometheus.query(rule["expr"].as_str().unwrap()).is_empty();
        assert_eq!(is_due, rule["alert"] == "StorageGateStuck", "{rule}");
    }
}

#[test]
fn its_jobs_follow_the_name() {
    let text = dashboard("gate").to_string();
    assert!(text.contains(r#"job=\"gate\""#) && text.contains(r#"job=\"gate-audit\""#));
    assert!(!text.contains(r#"job=\"storage-gate"#));
}
