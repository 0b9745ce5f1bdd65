//! Outages, lost permissions, restarts, and errors that repeat secrets.

use serde_json::{Value, json};

use super::{REPORT_APIS, events, problems, reports, text, written};
use rig::objects::{self, With};
use rig::{AUDIT, Audit, Cluster, Kubernetes, PROVISIONER, Run, assert_contains, binary, eventually, flux};

const LAST_SUCCESS: &str = "storage_gate_audit_last_success_timestamp_seconds";
const STUCK: [&str; 2] = ["ProblemFound data", "ProblemFound web"];

#[test]
fn it_neither_gives_up_nor_clears_what_it_cannot_see() {
    let mut cluster = Cluster::start(Kubernetes::V1_34);
    let _down = cluster.gate().install();
    flux::install(&cluster);
    cluster.install_report_crds();
    break_things(&cluster);
    let audit = cluster.audit(&[]);
    // The class and the release name Secrets, and a request for a Secret would have been refused.
    audit.wait_for_pass("succeeded");
    assert_eq!(events(&cluster), STUCK);

    no_value_is_shown(&cluster, &audit);
    an_event_is_renewed_and_replaced(&cluster, &audit);
    let audit = lost_rights(&cluster, audit);
    outages(&mut cluster, audit);
}

fn break_things(cluster: &Cluster) {
    let parameters = json!({
        "password": "CANARY-of-class",
        "csi.storage.k8s.io/provisioner-secret-name": "absent",
        "csi.storage.k8s.io/provisioner-secret-namespace": "default",
    });
    let (class, claim) = (objects::class("fast"), objects::claim_of_class("default", "data", "fast"));
    for object in [objects::csi_driver(PROVISIONER), class.with(json!({"parameters": parameters})), claim] {
        cluster.api().create(&object).succeeds();
    }
    fail_provisioning(cluster, "login with CANARY-of-class failed, request 4f1c");
    let spec = json!({"values": {"token": "CANARY-of-release"}, "valuesFrom": [{"kind": "Secret", "name": "absent"}]});
    let release = flux::release("default", "web").with(json!({"spec": spec}));
    flux::create_stalled(cluster.api(), &release, "the token CANARY-of-release is refused");
}

/// As a provisioner does, in one Event that it keeps up to date.
fn fail_provisioning(cluster: &Cluster, error: &str) {
    let uid = cluster.api().read(&objects::claim("default", "data")).succeeds()["metadata"]["uid"].take();
    let claim = json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "namespace": "default", "name": "data", "uid": uid});
    let event = json!({
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"namespace": "default", "name": "provisioning"},
        "involvedObject": claim,
        "type": "Warning",
        "reason": "ProvisioningFailed",
        "message": error,
        "lastTimestamp": "2025-01-01T00:00:00Z",
    });
    cluster.api().apply(&event).succeeds();
}

fn event_of_claim(cluster: &Cluster) -> Value {
    let event = cluster.audit_events().into_iter().find(|event| event["regarding"]["name"] == "data").unwrap();
    event.with(json!({"apiVersion": "events.k8s.io/v1", "kind": "Event"}))
}

fn no_value_is_shown(cluster: &Cluster, audit: &Audit) {
    let stored = json!([cluster.audit_events(), REPORT_APIS.map(|api| reports(cluster, api))]);
    let all = format!("{stored} {} {}", audit.log(), audit.metrics().text);
    assert!(!all.contains("CANARY") && !all.contains("--kubeconfig"), "{all}");
    let parts = ["login with <parameters.password> failed", "`kubectl describe pvc data -n default`"];
    assert_contains(text(&event_of_claim(cluster), "/note"), &parts);
    cluster.kubectl(&["describe", "helmrelease", "web", "-n", "default"]).succeeds_with(&["ProblemFound", "Fix: "]);

    // Our Event on the PVC is newer than the provisioner's, and is not its last error.
    let doctor = cluster.command(binary()).arg("doctor").run().fails_with(&["login with <parameters.password> failed"]);
    assert!(!doctor.stdout.contains("ProblemFound"), "{}", doctor.stdout);
}

fn an_event_is_renewed_and_replaced(cluster: &Cluster, audit: &Audit) {
    let event = event_of_claim(cluster);
    let long_ago = json!({"series": {"count": 2, "lastObservedTime": "2025-01-01T00:00:00.000000Z"}});
    cluster.api().patch(&event, &long_ago).succeeds();
    fail_provisioning(cluster, "login with CANARY-of-class failed, request 9b27");
    audit.wait_for_pass("succeeded");
    assert_eq!(cluster.api().read(&event).succeeds()["series"]["count"], 3);

    // As the API server does when it expires.
    cluster.api().delete(&event).succeeds();
    eventually("the Event is back", || cluster.api().read(&event).success());

    fail_provisioning(cluster, "the pool is full");
    audit.wait_for_pass("succeeded");
    assert_eq!(events(cluster), STUCK);
    let replaced = event_of_claim(cluster);
    assert_contains(text(&replaced, "/note"), &["the pool is full"]);
    assert_eq!(replaced["metadata"]["name"], event["metadata"]["name"]);
}

/// Gives the audit the chart's rules, without the given pairs of API group and resource.
fn withhold(cluster: &Cluster, role: &Value, rights: &[(&str, &str)]) {
    let mut rules = role["rules"].as_array().unwrap().clone();
    for rule in &mut rules {
        let group = text(rule, "/apiGroups/0").to_owned();
        rule["resources"].as_array_mut().unwrap().retain(|it| !rights.contains(&(&group, it.as_str().unwrap())));
    }
    rules.retain(|rule| rule["resources"] != json!([]));
    cluster.api().patch(role, &json!({"rules": rules})).succeeds();
}

fn lost_rights(cluster: &Cluster, audit: Audit) -> Audit {
    let role = cluster.api().get(&format!("/apis/rbac.authorization.k8s.io/v1/clusterroles/{AUDIT}")).succeeds();
    let (stored, gauges) = (written(cluster), problems(&audit));
    withhold(cluster, &role, &[("", "events"), ("helm.toolkit.fluxcd.io", "helmreleases")]);
    audit.wait_for_pass("incomplete");
    assert_eq!((written(cluster), problems(&audit)), (stored.clone(), gauges));
    assert_eq!(audit.metrics().sum("storage_gate_audit_unread", &[("kind", "HelmRelease")]), 1.0);
    assert_contains(
        &audit.get("/readyz").text,
        &["degraded\nlast success: 2", "cannot read Event: you do not have permission to list them\n"],
    );
    assert_eq!(audit.log().matches("cannot read HelmRelease").count(), 1);

    // A new process has not seen what the old one had.
    drop(audit);
    let audit = cluster.audit(&[]);
    assert_eq!(written(cluster), stored);
    assert_eq!(audit.metrics().sum(LAST_SUCCESS, &[]), 0.0);

    // The audit still reports and clears the problems that it can see.
    let classless = objects::claim("kube-public", "classless");
    cluster.api().create(&classless).succeeds();
    eventually("the new problem is reported", || written(cluster).len() == stored.len() + 3);
    let ignored = json!({"metadata": {"annotations": {"storage-gate.dev/ignore": "no-default-class"}}});
    cluster.api().patch(&classless, &ignored).succeeds();
    eventually("it is cleared", || written(cluster) == stored);

    // Without Events there are still gauges and reports.
    withhold(cluster, &role, &[("events.k8s.io", "events")]);
    eventually("it cannot keep Events", || audit.get("/readyz").text.contains("cannot list events"));
    cluster.api().patch(&classless, &json!({"metadata": {"annotations": null}})).succeeds();
    eventually("the problem is back", || problems(&audit).len() == 3 && written(cluster).len() == stored.len() + 2);

    withhold(cluster, &role, &[]);
    audit.wait_for_pass("succeeded");
    assert_eq!(events(cluster), [&["ProblemFound classless"], &STUCK[..]].concat());
    audit
}

fn outages(cluster: &mut Cluster, mut audit: Audit) {
    let (stored, gauges) = (written(cluster), problems(&audit));
    cluster.stop_api_server();
    audit.wait_for_pass("failed");
    let last_success = audit.metrics().sum(LAST_SUCCESS, &[]);
    assert!(last_success > 0.0 && audit.is_ready() && audit.get("/livez").success());
    assert_eq!(problems(&audit), gauges);

    cluster.start_api_server();
    audit.wait_for_pass("succeeded");
    assert!(audit.metrics().sum(LAST_SUCCESS, &[]) > last_success);
    assert_eq!(written(cluster), stored);

    // A read that waited for this server would time out first, and be logged.
    cluster.api_server().signal("STOP");
    audit.signal("TERM");
    let status = audit.wait_for_exit();
    cluster.api_server().signal("CONT");
    assert!(status.success() && !audit.log().contains("did not answer within"), "{status}");
}
