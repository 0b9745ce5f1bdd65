use serde_json::{Value, json};

use super::{blocked, commands, doctor, run, run_fix};
use rig::flux::{self, NAMESPACE, kustomization};
use rig::objects::{self, With};
use rig::{Cluster, Kubernetes};

fn cluster() -> Cluster {
    let cluster = Cluster::start(Kubernetes::V1_34);
    flux::install(&cluster);
    cluster
}

fn release(name: &str) -> Value {
    flux::release("default", name)
}

fn applied_by_root(object: Value) -> Value {
    let labels =
        json!({"kustomize.toolkit.fluxcd.io/name": "root", "kustomize.toolkit.fluxcd.io/namespace": NAMESPACE});
    object.with(json!({"metadata": {"labels": labels}}))
}

#[test]
fn gitops_chains_read_as_their_root_causes() {
    let cluster = cluster();
    flux::create_stuck_platform(&cluster);
    let report = doctor(&cluster, &[]);
    report.has_exactly(
        &["missing-crd ingress", "missing-namespace velero", "missing-path cert-manager", "values-error loki"],
        &[],
    );
    assert_eq!(blocked(report.error("ingress", &["\"ServiceMonitor\"", "CRD is not installed"])).len(), 10);
    assert_eq!(
        blocked(report.error("cert-manager", &["\"./services/cert-manager\"", "flux-system/base"])),
        ["issuers", "gateway"]
    );
    report.error("loki", &["got string, want integer"]);
    let steps = commands(report.error("velero", &["\"backups\" does not exist"]));
    assert_eq!(steps, ["kubectl create namespace backups", "flux reconcile hr velero -n platform --reset"]);
    run(&cluster, &[]).fails_with(&[
        "  ├─ HelmRelease \"platform/harbor\": DependencyNotReady\n  │  ├─ HelmRelease \"platform/builder\": DependencyNotReady\n  \
        │  │  └─ HelmRelease \"platform/previews\"",
        "4 problems, affecting 16 objects.",
    ]);

    // A stalled release does not recover when its cause is fixed.
    run_fix(&cluster, report.error("velero", &[]));
    cluster.install_crds(&rig::repository("tests/fixtures/crds/chart-options.yaml"));
    let report = doctor(&cluster, &[]);
    assert_eq!(commands(report.error("velero", &["is there now"])), steps[1..]);
    report.error("ingress", &["is there now"]);
}

#[test]
fn sources_values_and_cycles_are_told_once() {
    let cluster = cluster();
    let api = cluster.api();
    let from = |name, source| release(name).with(json!({"spec": {"chart": {"spec": {"sourceRef": {"name": source}}}}}));
    flux::create_failing(
        api,
        &flux::helm_repository(NAMESPACE, "private"),
        "Failed",
        "failed to fetch Helm repository index: 401 Unauthorized",
    );
    for (name, source) in [("one", "private"), ("two", "private"), ("typo", "chrats"), ("versionless", "charts")] {
        let chart = json!({
            "apiVersion": "source.toolkit.fluxcd.io/v1",
            "kind": "HelmChart",
            "metadata": {"namespace": NAMESPACE, "name": format!("default-{name}")},
            "spec": {"interval": "10m", "chart": name, "sourceRef": {"kind": "HelmRepository", "name": source}},
        });
        flux::create_failing(api, &chart, "InvalidChartReference", "no chart with version matching '9.9.9' found");
        let message = format!("HelmChart 'flux-system/default-{name}' is not ready: does not have an artifact");
        flux::create_failing(api, &from(name, source), "SourceNotReady", &message);
    }
    let configured =
        release("configured").with(json!({"spec": {"valuesFrom": [{"kind": "ConfigMap", "name": "settings"}]}}));
    flux::create_failing(api, &configured, "ValuesError", "configmaps \"settings\" not found");
    for (name, on) in [
        ("a", "default/b"),
        ("b", "default/c"),
        ("c", "default/a"),
        ("behind", "default/c"),
        ("orphan", "default/gone"),
    ] {
        flux::create_waiting(api, release(name), on);
    }
    flux::create_waiting(api, applied_by_root(kustomization("apps", "./apps")), "flux-system/nowhere");

    let report = doctor(&cluster, &[]);
    let errors = [
        "dependency-cycle a",
        "missing-dependency apps",
        "missing-dependency orphan",
        "missing-source typo",
        "missing-values-source configured",
        "source-not-ready private",
        "source-not-ready versionless",
    ];
    report.has_exactly(&errors, &[]);
    assert_eq!(
        blocked(report.error("a", &["\"default/a\" -> \"default/b\" -> \"default/c\" -> \"default/a\""])),
        ["c", "b", "behind"]
    );
    assert_eq!(blocked(report.error("private", &["401 Unauthorized"])), ["one", "two"]);
    report.error("typo", &["Did you mean \"charts\"?"]);
    report.error("versionless", &["'9.9.9'"]);
    assert_eq!(
        commands(report.error("apps", &["flux-system/nowhere"]))[0],
        "flux reconcile kustomization root -n flux-system --with-source"
    );
}

#[test]
fn suspended_and_progressing_objects_count_only_when_they_block() {
    let cluster = cluster();
    let api = cluster.api();
    flux::create_stalled(api, &release("paused").with(json!({"spec": {"suspend": true}})), "context deadline exceeded");
    flux::create(
        api,
        &release("busy"),
        &[["Ready", "Unknown", "Progressing", "Running 'install' action with timeout of 5m0s"]],
    );
    flux::create_ready(api, &release("fine"));
    flux::create_waiting(api, release("about-to-start"), "default/fine");
    api.create(&release("new")).succeeds();
    doctor(&cluster, &[]).has_exactly(&[], &[]);

    flux::create_waiting(api, release("after-paused"), "default/paused");
    flux::create_waiting(api, release("after-busy"), "default/busy");
    let report = doctor(&cluster, &[]);
    report.has_exactly(&["flux-progressing busy", "flux-suspended paused"], &[]);
    assert_eq!(commands(report.error("paused", &["suspended"])), ["flux resume hr paused -n default"]);
    assert_eq!(blocked(report.error("busy", &["has not failed"])), ["after-busy"]);
}

#[test]
fn a_chain_is_followed_from_one_namespace_down_to_a_claim_in_another() {
    let cluster = cluster();
    let api = cluster.api();
    ["data", "shop", "quiet"].iter().for_each(|name| cluster.create_namespace(name));
    api.create(&objects::class("standard")).succeeds();
    let of_release = json!({"metadata": {"annotations": {"meta.helm.sh/release-name": "data-db", "meta.helm.sh/release-namespace": "data"}}});
    api.create(&objects::claim("data", "db-data").with(of_release)).succeeds();
    let spec = json!({"spec": {"targetNamespace": "data", "values": {"persistence": {"enabled": true}}}});
    flux::create_stalled(api, &release("db").with(spec), "context deadline exceeded");
    flux::create_waiting(api, flux::release("shop", "web"), "default/db");
    let unhealthy =
        "health check failed after 5m0s: timeout waiting for: [HelmRelease/default/db status: 'InProgress']";
    flux::create_failing(api, &kustomization("apps", "./apps"), "HealthCheckFailed", unhealthy);

    let report = doctor(&cluster, &[]);
    let claim = report.has_exactly(&["no-default-class db-data"], &[]).error("db-data", &["no default"]);
    assert_eq!(blocked(claim), ["db", "web", "apps"]);
    assert_eq!(commands(claim).last(), Some(&"flux reconcile hr db -n default --reset"));
    assert_eq!(blocked(doctor(&cluster, &["-n", "shop"]).error("db-data", &[])), ["db", "web"]);
    doctor(&cluster, &["-n", "quiet"]).has_exactly(&[], &[]);
}

#[test]
fn a_kustomization_that_checks_health_waits_for_the_release_it_applied() {
    let cluster = cluster();
    let api = cluster.api();
    let checking =
        ["Healthy", "Unknown", "Progressing", "Running health checks for revision main with a timeout of 5m0s"];
    flux::create(
        api,
        &kustomization("root", "./root"),
        &[["Ready", "Unknown", "Progressing", "Reconciliation in progress"], checking],
    );
    flux::create_waiting(api, kustomization("apps", "./apps"), "flux-system/root");
    let denial = "admission webhook \"claims.storage-gate.dev\" denied the request: No default. [no-default-class]";
    flux::create_stalled(api, &applied_by_root(release("db")), denial);
    api.create(&objects::default_class("standard")).succeeds();

    let report = doctor(&cluster, &[]);
    let db = report.has_exactly(&["refused-by-gate db"], &[]).error("db", &["[no-default-class]"]);
    assert_eq!((blocked(db), commands(db)), (vec!["root", "apps"], vec!["flux reconcile hr db -n default --reset"]));
}
