//! A trial with one enforcing namespace, exemptions that end, and the query of docs/install.md.

use std::fs;
use std::path::PathBuf;

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use rig::objects::{self, With};
use rig::{Cluster, Gate, Helm, Kubernetes, Run, Scratch, assert_contains, binary, eventually, repository, tools};

const RULE: &str = "no-default-class";
const LAST_DECISION: &str = "storage_gate_last_decision_timestamp_seconds";

#[test]
fn a_trial_with_one_enforcing_namespace() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    cluster.create_namespace("trying");
    cluster.create_namespace("strict");
    let gate = cluster.gate().config("mode: warn").start();
    cluster.kubectl(&["label", "namespace", "strict", "storage-gate.dev/mode=enforce"]).succeeds();

    each_has_its_verdict_event_log_and_metric(&cluster, &gate);
    the_query_finds_the_gates_own_series(&gate);
    check_and_doctor_follow_the_label(&cluster);
    an_exemption_ends_on_its_date_everywhere(&cluster, &gate);
}

/// The fields of the log's line on the object of this name.
#[track_caller]
fn logged(gate: &Gate, name: &str) -> Value {
    let find = || {
        let log = gate.log();
        log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()).find(|line| line["name"] == name)
    };
    eventually("the review is logged", || find().is_some());
    find().unwrap()
}

fn each_has_its_verdict_event_log_and_metric(cluster: &Cluster, gate: &Gate) {
    let cases = [
        ("trying", "kubectl", 201, "would-deny", "WouldDeny"),
        ("trying", "helm", 201, "would-hold", "WouldHold"),
        ("strict", "kubectl", 403, "deny", "Denied"),
        ("strict", "helm", 429, "hold", "Held"),
    ];
    for (namespace, manager, status, decision, reason) in cases {
        let reply = cluster.api().as_manager(manager).create(&objects::claim(namespace, decision));
        assert_eq!(reply.status, status, "{}", reply.text);
        let said = if reply.success() { reply.warnings.concat() } else { reply.message() };
        for text in [said, cluster.wait_for_event(decision, reason)] {
            assert_contains(&text, &["[no-default-class]"]);
            assert_eq!(text.contains(&format!("{decision} (admitted")), namespace == "trying", "{text}");
        }
        assert_eq!(cluster.gate_events(decision).len(), 1);
        assert_eq!(logged(gate, decision)["decision"], decision);

        let (metrics, labels) = (gate.metrics(), [("rule", RULE), ("decision", decision)]);
        assert_eq!(metrics.sum("storage_gate_decisions_total", &labels), 1.0, "{decision}");
        let last = metrics.sum(LAST_DECISION, &[labels[0], labels[1], ("object_namespace", namespace)]);
        assert!(last > 0.0 && last == metrics.sum(LAST_DECISION, &labels), "{}", metrics.text);
    }
    let indented = objects::class("indented").with(json!({"parameters": {"reclaimPolicy": "Retain"}}));
    cluster.api().dry_run().create(&indented).warns_with(&["would-deny", "[misplaced-field]"]);
}

/// The findings and the exempted findings of `no-default-class` on the PVC of this name.
fn offline(cluster: &Cluster, args: &[&str], input: &str, name: &str) -> [Vec<Value>; 2] {
    let config = format!("--config={}", cluster.scratch().write("trial.yaml", "mode: warn"));
    let output = cluster.command(binary()).args(args).args([&config, "--format=json"]).run_with_input(input);
    let report: Value = serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.text()));
    ["findings", "exempted"].map(|list| {
        let all = report[list].as_array().into_iter().flatten();
        all.filter(|finding| finding["name"] == name).cloned().collect()
    })
}

fn checked(cluster: &Cluster, claim: &Value) -> [Vec<Value>; 2] {
    offline(cluster, &["check", "--cluster", "-"], &claim.to_string(), claim["metadata"]["name"].as_str().unwrap())
}

fn check_and_doctor_follow_the_label(cluster: &Cluster) {
    let marks = |[findings, _]: [Vec<Value>; 2]| json!([findings[0]["severity"], findings[0]["wouldDeny"]]);
    assert_eq!(marks(checked(cluster, &objects::claim("trying", "new"))), json!(["warn", true]));
    assert_eq!(marks(checked(cluster, &objects::claim("strict", "new"))), json!(["deny", null]));

    // It has no pods, so nothing is stuck.
    let unusable = json!({"spec": {"replicas": 0, "volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": {
        "storageClassName": "ebs", "accessModes": ["ReadWriteMany"], "resources": {"requests": {"storage": "1Gi"}},
    }}]}});
    cluster.api().create(&objects::csi_driver("ebs.csi.aws.com")).succeeds();
    cluster.api().create(&objects::class("ebs").with(json!({"provisioner": "ebs.csi.aws.com"}))).succeeds();
    eventually("the gate has seen the class", || {
        let set = objects::stateful_set("trying", "db").with(unusable.clone());
        cluster.api().dry_run().create(&set).warnings.concat().contains("would-deny")
    });
    cluster.api().create(&objects::stateful_set("trying", "db").with(unusable)).succeeds();
    assert_eq!(marks(offline(cluster, &["doctor"], "", "db")), json!(["warn", true]));
    cluster.kubectl(&["label", "namespace", "trying", "storage-gate.dev/mode=enforce"]).succeeds();
    assert_eq!(marks(offline(cluster, &["doctor"], "", "db")), json!(["deny", null]));
}

fn an_exemption_ends_on_its_date_everywhere(cluster: &Cluster, gate: &Gate) {
    // Two days, so that midnight may pass during the test.
    let [today, later] =
        [0, 48].map(|hours| (Timestamp::now() + SignedDuration::from_hours(hours)).strftime("%F").to_string());
    let exempt = |name, until: &str| {
        objects::claim("strict", name).with(json!({"metadata": {"annotations": {
            "storage-gate.dev/ignore": RULE,
            "storage-gate.dev/ignore-until": until,
            "storage-gate.dev/ignore-reason": "the NAS is on order",
        }}}))
    };
    let exemption = json!({"by": "object", "reason": "the NAS is on order", "until": format!("{later}T00:00:00Z")});
    let doctor = || offline(cluster, &["doctor"], "", "waiting");

    // kubectl reads the date as YAML, unquoted.
    let manifest = exempt("waiting", "DATE").to_string().replace("\"DATE\"", &later);
    assert_eq!(cluster.apply(format!("---\n{manifest}")).succeeds().stderr, "");
    let line = logged(gate, "waiting");
    assert_eq!(json!({"by": line["by"], "reason": line["reason"], "until": line["until"]}), exemption);
    assert_eq!(line["decision"], "exempt");
    assert_eq!(gate.metrics().sum("storage_gate_decisions_total", &[("rule", RULE), ("decision", "exempt")]), 1.0);
    for [findings, exempted] in [checked(cluster, &exempt("new", &later)), doctor()] {
        assert!(findings.is_empty() && exempted.len() == 1, "{findings:#?} {exempted:#?}");
        assert_eq!(exempted[0]["exemption"], exemption);
    }
    let listed = "exempt[no-default-class]: PersistentVolumeClaim \"strict/waiting\", by the object until";
    assert_contains(&cluster.command(binary()).arg("doctor").run().stdout, &[listed, "the NAS is on order"]);

    let ended = format!("Its exemption ended at {today}T00:00:00Z.");
    cluster.apply(exempt("late", &today)).fails_with(&["[no-default-class]", &ended]);
    assert_contains(&cluster.wait_for_event("late", "Denied"), &[&ended]);
    assert_eq!(cluster.gate_events("waiting"), [Value::Null; 0]);
    cluster.apply(exempt("waiting", &today)).succeeds();
    for [findings, exempted] in [checked(cluster, &exempt("new", &today)), doctor()] {
        assert!(exempted.is_empty() && findings[0]["severity"] == "deny", "{findings:#?} {exempted:#?}");
        assert_contains(findings[0]["message"].as_str().unwrap(), &[&ended]);
    }
}

const HOUR: usize = 3600;

/// Runs the documented query at the end of ten days of hourly samples. `expected` has labels and values.
#[track_caller]
fn assert_query_gives(series: &[(String, String)], expected: &[(String, f64)]) {
    let page = fs::read_to_string(repository("docs/install.md")).unwrap();
    let query = page.split_once("```promql\n").unwrap().1.split_once("```").unwrap().0;
    let series: Vec<_> = series.iter().map(|(series, values)| json!({"series": series, "values": values})).collect();
    let samples: Vec<_> = expected.iter().map(|(labels, value)| json!({"labels": labels, "value": value})).collect();
    let asked = json!({"expr": query, "eval_time": "10d", "exp_samples": samples});
    let test = json!({"interval": "1h", "input_series": series, "promql_expr_test": [asked]});
    let scratch = Scratch::default();
    let file = scratch.write("test.yaml", json!({"evaluation_interval": "1d", "tests": [test]}).to_string());
    scratch.command(tools::promtool()).args(["test", "rules", &file]).run().succeeds_with(&["SUCCESS"]);
}

/// Samples of a series that appears on this day with that day's time, and is scraped for so many hours.
fn from_day(day: usize, hours: usize) -> String {
    format!("_x{} {}x{}", day * 24, day * 24 * HOUR, hours - 1)
}

fn the_query_finds_the_gates_own_series(gate: &Gate) {
    let metrics = gate.metrics();
    let own = metrics.text.lines().filter(|line| line.starts_with(LAST_DECISION));
    let series: Vec<_> = own.map(|line| (line.rsplit_once(' ').unwrap().0.to_owned(), from_day(9, 25))).collect();
    let claims = |decision| {
        format!(r#"{{decision="{decision}",rule="{RULE}",kind="PersistentVolumeClaim",object_namespace="trying"}}"#)
    };
    let class = r#"{decision="would-deny",rule="misplaced-field",kind="StorageClass"}"#.to_owned();
    assert_query_gives(&series, &[claims("would-deny"), claims("would-hold"), class].map(|labels| (labels, 1.0)));
}

#[test]
fn the_query_misses_no_single_decision_and_shows_no_old_one() {
    let labels = |namespace| format!(r#"decision="would-deny",object_namespace="{namespace}""#);
    let series = |namespace, pod, values| (format!(r#"{LAST_DECISION}{{{},pod="{pod}"}}"#, labels(namespace)), values);
    let all = [
        series("once", "a", from_day(6, 97)),
        series("pod-gone", "b", from_day(4, 1)),
        series("too-old", "a", from_day(2, 193)),
        series("two-replicas", "a", from_day(5, 121)),
        series("two-replicas", "b", from_day(8, 49)),
        // A counter would read 1 before the restart and after it.
        series("restarted", "a", format!("{} _x24 {}x72", from_day(1, 120), 7 * 24 * HOUR)),
    ];
    let expected = [("once", 4.0), ("pod-gone", 6.0), ("two-replicas", 2.0), ("restarted", 3.0)];
    assert_query_gives(&all, &expected.map(|(namespace, days)| (format!("{{{}}}", labels(namespace)), days)));
}

/// The only finding of `check`, which is exempted, in a folder of these files and with this program on PATH.
#[track_caller]
fn exempted_in(files: &[(&str, &str)], program: PathBuf, args: &[&str]) -> Value {
    let scratch = Scratch::default();
    files.iter().for_each(|(name, text)| drop(scratch.write(name, text)));
    let mut check = scratch.command(binary());
    check.current_dir(scratch.root()).env("PATH", program.parent().unwrap());
    let output = check.args(["check", "--strict", "--format=json"]).args(args).run().succeeds();
    let mut report: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(report["exempted"].as_array().map(Vec::len), Some(1), "{}", output.text());
    report["exempted"][0].take()
}

/// Its last annotation is still to come.
const EXEMPT_CLASS: &str = "apiVersion: storage.k8s.io/v1
kind: StorageClass
provisioner: ebs.csi.aws.com
parameters: {reclaimPolicy: Retain}
metadata:
  name: gp3
  annotations:
    storage-gate.dev/ignore: misplaced-field
";

#[test]
fn what_flux_builds_twice_is_listed_once_and_an_unquoted_date_keeps_its_end() {
    let sync = |cluster: &str| {
        json!({
            "apiVersion": "kustomize.toolkit.fluxcd.io/v1",
            "kind": "Kustomization",
            "metadata": {"name": "flux-system", "namespace": "flux-system"},
            "spec": {"interval": "1m", "prune": true, "path": cluster, "sourceRef": {"kind": "GitRepository", "name": "flux-system"}},
        })
        .to_string()
    };
    let listing = "resources: [sync.yaml, ../base]\n";
    let files = [
        (".git/HEAD", ""),
        ("base/kustomization.yaml", "resources: [class.yaml]\n"),
        ("base/class.yaml", &format!("{EXEMPT_CLASS}    storage-gate.dev/ignore-until: 2999-03-01\n")),
        ("east/kustomization.yaml", listing),
        ("east/sync.yaml", &sync("./east")),
        ("west/kustomization.yaml", listing),
        ("west/sync.yaml", &sync("./west")),
    ];
    let listed = exempted_in(&files, tools::kubectl(), &["--flux", "east", "west"]);
    assert_eq!((&listed["file"], &listed["line"]), (&json!("base/class.yaml"), &json!(4)));
    assert_eq!(listed["exemption"]["until"], "2999-03-01T00:00:00Z");
}

#[test]
fn a_reason_that_a_chart_takes_from_its_values_is_not_shown() {
    let release = objects::helm_release("shop", "app").with(json!({"spec": {"values": {"token": "canary"}}}));
    let files = [
        ("release.yaml", &*release.to_string()),
        ("chart/Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n"),
        ("chart/values.yaml", "token: ''\n"),
        (
            "chart/templates/class.yaml",
            &format!("{EXEMPT_CLASS}    storage-gate.dev/ignore-reason: {{{{ .Values.token }}}}\n"),
        ),
    ];
    let listed = exempted_in(&files, tools::helm(Helm::V4), &["--chart=chart", "release.yaml"]);
    assert_eq!((&listed["kind"], &listed["exemption"]["reason"]), (&json!("HelmRelease"), &json!("***")));
    assert!(!listed.to_string().contains("canary"), "{listed:#}");
}
