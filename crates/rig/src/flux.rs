//! Flux's objects, and the conditions that its controllers would give them. None runs here, so reasons and
//! messages are worded as in the source of helm-controller and kustomize-controller.

use serde_json::{Value, json};

use super::objects::{self, With};
use super::{Api, Cluster};

pub const NAMESPACE: &str = "flux-system";

pub fn helm_repository(namespace: &str, name: &str) -> Value {
    source("HelmRepository", namespace, name)
}

pub fn git_repository(namespace: &str, name: &str) -> Value {
    source("GitRepository", namespace, name)
}

fn source(kind: &str, namespace: &str, name: &str) -> Value {
    json!({
        "apiVersion": "source.toolkit.fluxcd.io/v1",
        "kind": kind,
        "metadata": {"namespace": namespace, "name": name},
        "spec": {"interval": "10m", "url": format!("https://example.com/{name}")},
    })
}

/// Its source is the GitRepository `base`.
pub fn kustomization(name: &str, path: &str) -> Value {
    json!({
        "apiVersion": "kustomize.toolkit.fluxcd.io/v1",
        "kind": "Kustomization",
        "metadata": {"namespace": NAMESPACE, "name": name},
        "spec": {"interval": "10m", "prune": true, "path": path, "sourceRef": {"kind": "GitRepository", "name": "base"}},
    })
}

/// A HelmRelease whose source is the HelmRepository `flux-system/charts`.
pub fn release(namespace: &str, name: &str) -> Value {
    objects::helm_release(namespace, name)
        .with(json!({"spec": {"chart": {"spec": {"sourceRef": {"namespace": NAMESPACE}}}}}))
}

/// Installs the CRDs, and the sources that [`kustomization`] and [`release`] name.
pub fn install(cluster: &Cluster) {
    cluster.install_flux_crds();
    cluster.create_namespace(NAMESPACE);
    create_ready(cluster.api(), &helm_repository(NAMESPACE, "charts"));
    create_ready(cluster.api(), &git_repository(NAMESPACE, "base"));
}

/// Creates the object with these conditions: type, status, reason and message.
#[track_caller]
pub fn create(api: &Api, object: &Value, conditions: &[[&str; 4]]) {
    let condition = |[kind, status, reason, message]: &[&str; 4]| json!({"type": kind, "status": status, "reason": reason, "message": message, "lastTransitionTime": "2025-01-01T00:00:00Z"});
    let conditions: Vec<_> = conditions.iter().map(condition).collect();
    api.create(object).succeeds();
    api.set_status(object, &json!({"observedGeneration": 1, "conditions": conditions})).succeeds();
}

pub fn create_ready(api: &Api, object: &Value) {
    create(api, object, &[["Ready", "True", "Succeeded", "done"]]);
}

pub fn create_failing(api: &Api, object: &Value, reason: &str, message: &str) {
    create(api, object, &[["Ready", "False", reason, message]]);
}

fn install_failure(release: &Value, error: &str) -> String {
    let text = |key: &str| release["metadata"][key].as_str().unwrap();
    let (namespace, name) = (text("namespace"), text("name"));
    format!("Helm install failed for release {namespace}/{name} with chart {name}@1.0.0: {error}")
}

/// An install that failed before Helm stored anything, which Flux repeats.
pub fn create_uninstallable(api: &Api, release: &Value, error: &str) {
    create_failing(api, release, "InstallFailed", &install_failure(release, error));
}

/// An install that failed after Helm stored the release, which Flux does not repeat.
pub fn create_stalled(api: &Api, release: &Value, error: &str) {
    let stalled = ["Stalled", "True", "RetriesExceeded", "Failed to install after 1 attempt(s)"];
    create(api, release, &[stalled, ["Ready", "False", "InstallFailed", &install_failure(release, error)]]);
}

/// Creates the object with a dependency on `NAMESPACE/NAME` that is not ready.
pub fn create_waiting(api: &Api, object: Value, on: &str) {
    let (namespace, name) = on.split_once('/').unwrap();
    let object = object.with(json!({"spec": {"dependsOn": [{"namespace": namespace, "name": name}]}}));
    create_failing(api, &object, "DependencyNotReady", &format!("dependency '{on}' is not ready"));
}

/// The GitOps story, in the namespace `platform`: sixteen objects that are not ready, for four reasons.
pub fn create_stuck_platform(cluster: &Cluster) {
    let api = cluster.api();
    let release = |name| release("platform", name);
    cluster.create_namespace("platform");

    let monitored =
        release("ingress").with(json!({"spec": {"values": {"metrics": {"serviceMonitor": {"enabled": true}}}}}));
    let no_crd = "unable to build kubernetes objects from release manifest: resource mapping not found for name: \"ingress\" \
        namespace: \"\" from \"\": no matches for kind \"ServiceMonitor\" in version \"monitoring.coreos.com/v1\"\n\
        ensure CRDs are installed first";
    create_uninstallable(api, &monitored, no_crd);
    let chains = [
        ("ingress", ["keycloak", "harbor", "grafana", "status-page"].as_slice()),
        ("keycloak", &["headlamp", "wiki", "chat"]),
        ("harbor", &["scanner", "builder"]),
        ("builder", &["previews"]),
    ];
    for (dependency, names) in chains {
        names.iter().for_each(|name| create_waiting(api, release(name), &format!("platform/{dependency}")));
    }

    let homeless = release("velero").with(json!({"spec": {"targetNamespace": "backups"}}));
    create_stalled(api, &homeless, "1 error occurred:\n\t* namespaces \"backups\" not found");
    let misfit = "values don't meet the specifications of the schema(s) in the following chart(s):\n\
        loki:\n- at '/replicas': got string, want integer";
    create_uninstallable(api, &release("loki").with(json!({"spec": {"values": {"replicas": "two"}}})), misfit);

    let moved =
        "kustomization path not found: stat /tmp/kustomization-1/services/cert-manager: no such file or directory";
    create_failing(api, &kustomization("cert-manager", "./services/cert-manager"), "ArtifactFailed", moved);
    create_waiting(api, kustomization("issuers", "./issuers"), "flux-system/cert-manager");
    create_waiting(api, kustomization("gateway", "./gateway"), "flux-system/issuers");
}
