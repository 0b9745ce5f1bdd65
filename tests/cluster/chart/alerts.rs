//! The alert rules and the server's metrics, as promtool sees them.

use std::fs;

use serde_json::{Value, json};

use super::{find, render};
use rig::{Cluster, Kubernetes, Metrics, NAME, Run, Scratch, eventually, objects, repository, tools};

const AUDIT_ALERTS: [&str; 2] = ["StorageGateStuck", "StorageGateAuditStale"];

/// The alert rules for the server.
fn rules() -> Value {
    find(
        &render(&json!({"alerts": {"enabled": true}, "audit": {"enabled": false}, "keepDeleted": "7d"})),
        "PrometheusRule",
    )["spec"]
        .clone()
}

pub fn audit_rules() -> Value {
    let mut rules = find(&render(&json!({"alerts": {"enabled": true}})), "PrometheusRule")["spec"].clone();
    rules["groups"][0]["rules"]
        .as_array_mut()
        .unwrap()
        .retain(|rule| AUDIT_ALERTS.iter().any(|it| rule["alert"] == *it));
    rules
}

#[track_caller]
fn assert_rule_tests_pass(rules: Value, count: usize, tests: String) {
    let scratch = Scratch::default();
    let (rules, tests) = (scratch.write("rules.json", rules.to_string()), scratch.write("tests.yaml", tests));
    let promtool = |args: [&str; 3]| scratch.command(tools::promtool()).args(args).run();
    promtool(["check", "rules", &rules]).succeeds_with(&[&format!("{count} rules found")]);
    promtool(["test", "rules", &tests]).succeeds_with(&["SUCCESS"]);
}

#[test]
fn fire_when_they_should_and_not_otherwise() {
    let tests = |file: &str| fs::read_to_string(repository(&format!("tests/fixtures/{file}"))).unwrap();
    assert_rule_tests_pass(rules(), 8, tests("alerts-test.yaml"));
    assert_rule_tests_pass(audit_rules(), 2, tests("audit-alerts-test.yaml"));
}

#[test]
fn read_metrics_that_the_server_exports() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let gate = cluster.gate().start();
    cluster.apply(objects::claim("default", "data")).fails_with(&["[no-default-class]"]);
    let metrics = gate.metrics();

    let promtool = &mut cluster.command(tools::promtool());
    promtool.args(["check", "metrics"]).run_with_input(&metrics.text).succeeds();

    let rules = rules().to_string();
    let words = rules.split(|c: char| !c.is_ascii_lowercase() && c != '_');
    for name in words.filter(|word| word.starts_with("storage_gate_")) {
        assert!(metrics.text.lines().any(|line| line.starts_with(name)), "{name} is not exported");
    }
    let denials = [("kind", "PersistentVolumeClaim"), ("rule", "no-default-class"), ("decision", "deny")];
    assert_eq!(metrics.sum("storage_gate_decisions_total", &denials), 1.0);

    // There is no Flux here, which is no reason to wake anyone.
    let down = |line: &&str| line.starts_with("storage_gate_watch_up") && line.ends_with(" 0");
    assert_eq!(metrics.text.lines().find(down), None);

    assert_slow_alert(&metrics, 0.3, false);
    assert_slow_alert(&metrics, 0.7, true);

    // Lost permissions give the two series that alerts-test.yaml starts from.
    cluster.kubectl(&["delete", "clusterrolebinding", NAME]).succeeds();
    eventually("the metrics show the lost rights", || {
        cluster.api().dry_run().create(&objects::claim("default", "data"));
        let metrics = gate.metrics();
        metrics.text.contains("storage_gate_watch_up{resource=\"storageclasses\"} 0")
            && metrics.sum("storage_gate_decisions_total", &[("decision", "unchecked")]) > 0.0
    });
}

/// Plays an hour in which every review takes this long, counted in the server's own buckets.
#[track_caller]
fn assert_slow_alert(metrics: &Metrics, seconds: f64, fires: bool) {
    const BUCKET: &str = "storage_gate_review_duration_seconds_bucket";
    let buckets = metrics.text.lines().filter(|line| line.starts_with(BUCKET) && line.contains("\"mutate\""));
    let series = buckets.map(|line| {
        let bound = line.split_once("le=\"").unwrap().1.split('"').next().unwrap();
        let values = if seconds <= bound.parse().unwrap() { "0+60x60" } else { "0x60" };
        json!({"series": format!("{BUCKET}{{job=\"{NAME}\",namespace=\"{NAME}\",le=\"{bound}\"}}"), "values": values})
    });
    let firing = json!({
        "expr": "count(ALERTS{alertname=\"StorageGateSlow\",alertstate=\"firing\"}) or vector(0)",
        "eval_time": "1h",
        "exp_samples": [{"labels": "{}", "value": u8::from(fires)}],
    });
    let test = json!({"interval": "1m", "input_series": series.collect::<Vec<_>>(), "promql_expr_test": [firing]});
    assert_rule_tests_pass(rules(), 8, json!({"rule_files": ["rules.json"], "tests": [test]}).to_string());
}
