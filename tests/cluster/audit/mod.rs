//! `storage-gate audit` under the chart's ServiceAccount.

mod adversity;
mod story;

use serde_json::Value;

use rig::{Audit, Cluster, NAME, Port, Run, Scratch, binary};

const REPORT_APIS: [[&str; 3]; 2] = [
    ["openreports.io/v1alpha1", "reports", "clusterreports"],
    ["wgpolicyk8s.io/v1alpha2", "policyreports", "clusterpolicyreports"],
];

fn text<'a>(value: &'a Value, pointer: &str) -> &'a str {
    value.pointer(pointer).and_then(Value::as_str).unwrap_or_else(|| panic!("no {pointer} in {value:#}"))
}

fn sorted(lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut lines = Vec::from_iter(lines);
    lines.sort();
    lines
}

/// `REASON NAME` for each of the audit's Events.
fn events(cluster: &Cluster) -> Vec<String> {
    sorted(cluster.audit_events().iter().map(|it| format!("{} {}", text(it, "/reason"), text(it, "/regarding/name"))))
}

/// The audit's reports in one API.
fn reports(cluster: &Cluster, [api_version, namespaced, cluster_wide]: [&str; 3]) -> Vec<Value> {
    let list =
        |plural| cluster.api().list(&format!("/apis/{api_version}/{plural}?fieldSelector=metadata.name%3D{NAME}"));
    [list(namespaced), list(cluster_wide)].concat()
}

/// Every Event and report that the audit wrote, in a form that changes with any write.
fn written(cluster: &Cluster) -> Vec<String> {
    let all = REPORT_APIS.into_iter().flat_map(|api| reports(cluster, api)).chain(cluster.audit_events());
    sorted(all.map(|it| format!("{} {}", text(&it, "/metadata/name"), text(&it, "/metadata/resourceVersion"))))
}

fn problems(audit: &Audit) -> Vec<String> {
    sorted(audit.metrics().text.lines().filter_map(|line| Some(line.strip_prefix("storage_gate_problems")?.to_owned())))
}

#[test]
fn what_cannot_work_ends_it_at_once() {
    let (scratch, port) = (Scratch::default(), Port::reserve());
    let run = |flag: &str| {
        let fixed = ["audit", &format!("--health-listen={port}"), "--kubeconfig", &scratch.path("absent")];
        scratch.command(binary()).args(fixed).arg(flag).run()
    };
    run("--interval=0s").fails_with(&["between 1s and 1d"]);
    run("--interval=5").fails_with(&["write it as 60s or 2m"]);
    run(&format!("--config={}", scratch.write("config.yaml", "mode: audit"))).fails_with(&["config.yaml", "audit"]);
    run("--interval=5m").fails_with(&["no cluster to reach"]);
    let _taken = std::net::TcpListener::bind(port.address()).unwrap();
    run("--interval=5m").fails_with(&["cannot listen", "--health-listen"]);
}
