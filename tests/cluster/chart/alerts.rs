//! The alert rules and the server's metrics, as promtool sees them.

use std::fs;

use serde_json::{Value, json};

use super::{find, render};
use crate::rig::{Cluster, Kubernetes, Run, Scratch, objects, repository, tools};

fn rules() -> Value {
    find(&render(&json!({"alerts": {"enabled": true}})), "PrometheusRule")["spec"].clone()
}

#[test]
fn fire_when_they_should_and_not_otherwise() {
    let scratch = Scratch::default();
    let rules = scratch.write("rules.json", rules().to_string());
    let tests = scratch.write("tests.yaml", fs::read(repository("tests/fixtures/alerts-test.yaml")).unwrap());
    let promtool = |args: [&str; 3]| scratch.command(tools::promtool()).args(args).run();
    promtool(["check", "rules", &rules]).succeeds_with(&["7 rules found"]);
    promtool(["test", "rules", &tests]).succeeds_with(&["SUCCESS"]);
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
}
