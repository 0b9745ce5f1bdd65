//! Tests the root causes in the recordings of Flux and Argo CD, also with other errors put into the recordings.

use regex_lite::Regex;
use serde_json::{Value, json};

use super::diagnosis::diagnose;
use super::recordings::{diagnosis, facts, objects};
use super::variations::Cluster;
use crate::engine::Config;

const APP: &str = "Application";
const CLAIM: &str = "PersistentVolumeClaim";

/// The recording, its one problem as `RULE KIND NAME`, and the kinds of the objects that it blocks.
const ROOTS: &str = "
flux/branch-missing | source-not-ready GitRepository repo | HelmRelease Kustomization
flux/chart-path-wrong | source-not-ready HelmRelease app |
flux/claim-class-changed | change-refused Kustomization apps |
flux/class-denied | refused-by-gate Kustomization storage | Kustomization
flux/class-edited | change-refused Kustomization storage |
flux/crd-in-same-kustomization | missing-crd Kustomization storage |
flux/crd-missing | missing-crd Kustomization apps |
flux/dependency-cycle | dependency-cycle Kustomization apps | Kustomization
flux/dependency-typo | missing-dependency Kustomization apps |
flux/health-check-of-nothing | health-check-not-found Kustomization apps |
flux/healthy | |
flux/listed-file-absent | build-failed Kustomization apps |
flux/namespace-missing | missing-namespace Kustomization apps |
flux/namespace-not-given | namespace-not-given Kustomization apps |
flux/path-lost | missing-path Kustomization services | Kustomization
flux/release-chain | class-not-found PersistentVolumeClaim db-data | HelmRelease HelmRelease Kustomization Kustomization
flux/release-claim-denied | refused-by-gate HelmRelease app |
flux/release-crd-missing | missing-crd HelmRelease app |
flux/release-namespace-missing | missing-namespace HelmRelease app |
flux/release-retrying | values-class-not-found HelmRelease app |
flux/release-suspended-dependency | flux-suspended HelmRelease db | HelmRelease
flux/release-template-claim-pending | class-not-found PersistentVolumeClaim data-app-db-0 | HelmRelease
flux/release-template-grown | change-refused HelmRelease app |
flux/template-error | values-error HelmRelease app |
flux/values-against-schema | values-error HelmRelease app |
flux/values-from-missing | missing-values-source HelmRelease app |
flux/variable-undefined | undefined-variable Kustomization apps |
flux/wait-on-pending-claim | class-not-found PersistentVolumeClaim data | Kustomization Kustomization
argocd/claim-class-changed | change-refused Application claim-class-changed |
argocd/claim-in-earlier-wave | claim-bound-too-late PersistentVolumeClaim data | Application
argocd/claim-pending | class-not-found PersistentVolumeClaim claim-pending-data | Application
argocd/class-denied | refused-by-gate Application class-denied |
argocd/healthy | |
argocd/template-grown | change-refused Application template-grown |";

/// The kind, Flux's reason and message, the rule, and words that we print. CANARY stands for a Secret's value.
/// The messages are put together from the sources of Flux, Helm and Kubernetes, and from runs of kustomize.
const ERRORS: &str = r#"
Kustomization | BuildFailed | kustomize build failed: accumulating resources: accumulation err='merging resources from 'b.yaml': may not add resource with an already registered id: ConfigMap.v1.[noGrp]/a.[noNs]' | build-failed | the same object
Kustomization | BuildFailed | kustomize build failed: no matches for Id ConfigMap.v1.[noGrp]/z.[noNs]; failed to find unique target for patch ConfigMap.v1.[noGrp]/z.[noNs] | build-failed | finds no object
Kustomization | BuildFailed | kustomize build failed: accumulating resources: accumulating resources from 'b.yaml': MalformedYAMLError: yaml: mapping values are not allowed in this context in File: b.yaml | build-failed | not valid YAML
Kustomization | BuildFailed | failed to decode Kubernetes YAML from /tmp/kustomization-1/a/values.yaml: missing Resource metadata | build-failed | not a Kubernetes object
Kustomization | BuildFailed | kustomize build failed: invalid Kustomization: json: unknown field "resourcez" | build-failed | kustomize does not accept
Kustomization | BuildFailed | kustomize build failed: loading KV pairs: file sources: [v.yaml]: evalsymlink failure on '/tmp/kustomization-1/a/v.yaml' : lstat /tmp/kustomization-1/a/v.yaml: no such file or directory | build-failed | lists "a/v.yaml"
Kustomization | BuildFailed | kustomize build failed: loading KV pairs: literal sources [CANARY]: invalid literal source CANARY, expected key=value | build-failed | do not build
Kustomization | BuildFailed | kustomize build failed: trouble configuring builtin PatchTransformer with config: ` patch: 'password: CANARY' `: unable to parse SM or JSON patch from [patch: "password: CANARY"] | build-failed | neither an object
Kustomization | BuildFailed | post build failed for 'ConfigMap.v1.[noGrp]/a': substitute from 'Secret/vars' error: secrets "vars" not found | build-failed | /vars", which does not exist
Kustomization | BuildFailed | post build failed for 'ConfigMap.v1.[noGrp]/a': envsubst error: variable substitution failed: missing closing brace | build-failed | substitute: disabled
Kustomization | BuildFailed | post build failed for 'ConfigMap.v1.[noGrp]/a': envsubst error: YAMLToJSON: yaml: unknown anchor 'CANARY' referenced | build-failed | no longer valid YAML
Kustomization | BuildFailed | cannot get sops decryption Secret 'flux-system/age': secrets "age" not found | decryption-failed | .agekey
Kustomization | BuildFailed | decryption failed for 'Secret.v1.[noGrp]/a': CANARY | decryption-failed | None of its keys
Kustomization | ReconciliationFailed | Secret/shop/a is SOPS encrypted, configuring decryption is required for this secret to be reconciled | decryption-failed | provider: sops
Kustomization | ReconciliationFailed | StorageClass/a dry-run failed: failed to create typed patch object (/a; storage.k8s.io/v1, Kind=StorageClass): .reclaimpolicy: field not declared in schema | object-refused | .reclaimpolicy
Kustomization | ReconciliationFailed | StorageClass/a dry-run failed: failed to create typed patch object (/a; storage.k8s.io/v1, Kind=StorageClass): .parameters.iops: expected string, got &value.valueUnstructured{Value:CANARY} | object-refused | in quotes
Kustomization | ReconciliationFailed | Deployment/shop/a dry-run failed: failed to create typed patch object (shop/a; apps/v1, Kind=Deployment): .spec.replicas: expected numeric (int or float), got string | object-refused | wrong type
Kustomization | ReconciliationFailed | Secret/shop/a dry-run failed (Forbidden): admission webhook "policy.example.com" denied the request: CANARY | object-refused | webhook or policy
Kustomization | PruneFailed | delete failed, errors: PersistentVolumeClaim/shop/data delete failed: admission webhook "policy.example.com" denied the request: no | prune-failed | prune: disabled
Kustomization | HealthCheckFailed | health check failed after 30s: timeout waiting for: [Cluster/shop/db status: 'InProgress'] | not-healthy | Cluster "shop/db" did not become ready
Kustomization | HealthCheckFailed | health check failed after 30s: timeout waiting for: [ClusterIssuer/acme status: 'NotFound'] | health-check-not-found | ClusterIssuer "acme"
HelmRelease | SourceNotReady | HelmChart 'shop/shop-app' is not ready: invalid chart reference: failed to get chart version for remote reference: no 'app' chart with version matching '9.9.9' found | source-not-ready | that version of the chart
HelmRelease | SourceNotReady | HelmChart 'shop/shop-app' is not ready: invalid chart reference: failed to get chart version for remote reference: no chart name found | source-not-ready | no chart of that name
HelmRelease | InstallFailed | Helm install failed for release shop/app with chart app@1.0.0: failed early due to stalled resources: [Deployment/shop/app status: 'Failed'] | not-healthy | Deployment/shop/app
GitRepository | AuthenticationFailed | failed to get secret 'shop/git': secrets "git" not found | source-not-ready | source's own namespace
GitRepository | GitOperationFailed | failed to checkout and determine revision: unable to clone 'https://me:CANARY@git.example.com/a': authentication required | source-not-ready | spec.secretRef"#;

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.trim().lines().map(|line| line.split('|').map(str::trim).collect())
}

fn failing(cluster: Cluster, kind: &str, name: &str, reason: &str, message: &str) -> Cluster {
    let ready = json!({"type": "Ready", "status": "False", "reason": reason, "message": message});
    cluster.set(kind, name, json!({"status": {"conditions": [ready]}}))
}

#[test]
fn each_recording_has_its_true_root_and_no_other_problem() {
    for row in rows(ROOTS) {
        let problems = diagnosis(&objects(row[0]), 180).problems;
        let roots = problems.iter().map(|own| format!("{} {} {}", own.rule.id, own.subject.kind, own.subject.name));
        let behind = problems.iter().flat_map(|own| &own.blocked).map(|blocked| blocked.subject.kind.name());
        assert_eq!(
            [roots.collect::<Vec<_>>().join(", "), behind.collect::<Vec<_>>().join(" ")],
            row[1..],
            "{}",
            row[0]
        );
    }
}

#[test]
fn each_kind_of_flux_error_has_its_cause_and_shows_no_secret() {
    for row in rows(ERRORS) {
        let (cluster, name) = match row[0] {
            "Kustomization" => (Cluster::of("flux/crd-missing"), "apps"),
            "HelmRelease" => (Cluster::of("flux/release-crd-missing"), "app"),
            _ => (Cluster::of("flux/branch-missing"), "repo"),
        };
        let text = failing(cluster, row[0], name, row[1], row[2]).gives(&[&format!("{} {}", row[3], row[0])], row[4]);
        assert!(!text.contains("CANARY"), "{text}");
    }
}

#[test]
fn variables_explain_a_wrong_type_and_those_of_a_secret_stay_hidden() {
    let from = json!({"spec": {"postBuild": {"substituteFrom": [{"kind": "Secret", "name": "vars"}]}}});
    let cluster = Cluster::of("flux/variable-undefined").set("Kustomization", "apps", from);
    let fails = |error: &str| failing(cluster.clone(), "Kustomization", "apps", "ReconciliationFailed", error);
    fails("StorageClass/a dry-run failed: .parameters.iops: expected string, got &value.valueUnstructured{Value:3000}")
        .gives(&["variable-changes-type Kustomization"], "${quote}${NAME}${quote}");
    let denied = fails("Ingress/shop/a dry-run failed: admission webhook \"a.example.com\" denied the request: CANARY");
    assert!(!denied.gives(&["object-refused Kustomization"], "a.example.com").contains("CANARY"));
}

#[test]
fn a_health_check_can_wait_for_a_claim_that_waits_for_a_pod() {
    let late = json!({"volumeBindingMode": "WaitForFirstConsumer"});
    let cluster = Cluster::of("flux/wait-on-pending-claim").set("StorageClass", "fast", late);
    let cluster = cluster.set(CLAIM, "data", json!({"spec": {"storageClassName": "fast"}}));
    cluster.gives(&["claim-bound-too-late PersistentVolumeClaim"], "affecting 3 objects");
}

#[test]
fn a_claim_that_an_application_would_prune_is_a_warning() {
    let mut cluster = Cluster::of("argocd/healthy");
    let application = cluster.0.iter_mut().find(|object| object["kind"] == APP).unwrap();
    let resources = application["status"]["resources"].as_array_mut().unwrap();
    resources.iter_mut().find(|resource| resource["kind"] == CLAIM).unwrap()["requiresPruning"] = true.into();
    cluster.gives(&["(argocd-prunes-storage PersistentVolumeClaim)"], "it is not in Git");
}

#[test]
fn an_application_is_ours_only_while_it_is_stuck_on_storage_here() {
    let changed = |patch: Value| Cluster::of("argocd/class-denied").set(APP, "class-denied", patch);
    let failed_on = |group: &str, kind: &str, message: &str| {
        let result = json!({"group": group, "kind": kind, "name": "a", "status": "SyncFailed", "message": message});
        changed(json!({"status": {"operationState": {"phase": "Failed", "syncResult": {"resources": [result]}}}}))
    };
    let remote = json!({"spec": {"destination": {"server": "https://other.example.com"}}});
    let text = changed(remote.clone()).gives(&[], "Nothing that could be checked is stuck.");
    assert!(text.contains("Not checked: Application (the storage of \"argocd/class-denied\" is in another"), "{text}");
    changed(json!({"status": {"sync": {"status": "Synced"}}})).gives(&[], "Nothing is stuck.");
    failed_on("apps", "Deployment", "Deployment.apps \"a\" is invalid: spec.selector: Required value")
        .gives(&[], "Nothing");
    failed_on("", CLAIM, "persistentvolumeclaims \"a\" is forbidden: exceeded quota: disks")
        .gives(&["object-refused Application"], "has stopped trying");
    assert!(Cluster::of("argocd/claim-in-earlier-wave").after(30).is_empty());

    // Under another name for this cluster, the annotation or the label still links the PVC to the Application.
    let pending = Cluster::of("argocd/claim-pending").set(APP, "claim-pending", remote);
    let marked = |marks: Value| pending.clone().set(CLAIM, "claim-pending-data", json!({"metadata": marks}));
    for (cluster, affected) in [
        (marked(json!({})), "affecting 2"),
        (
            marked(json!({"annotations": null, "labels": {"app.kubernetes.io/instance": "claim-pending"}})),
            "affecting 2",
        ),
        (marked(json!({"annotations": null})), "affecting 1"),
    ] {
        cluster.gives(&["class-not-found PersistentVolumeClaim"], affected);
    }
}

#[test]
fn a_flux_object_for_another_cluster_is_named_as_not_checked() {
    let remote = json!({"spec": {"kubeConfig": {"secretRef": {"name": "edge"}}}});
    Cluster::of("flux/release-crd-missing")
        .set("HelmRelease", "app", remote)
        .gives(&["missing-crd HelmRelease"], "Not checked: HelmRelease (the storage of \"release-crd-missing/app\"");
}

/// The recording, with these words in place of those that Kubernetes had before 1.37.
fn reworded(recording: &str, refusal: &str) -> Cluster {
    let old = Regex::new("spec: Forbidden: updates to statefulset spec .*? are forbidden").unwrap();
    let (text, escaped) = (json!(Cluster::of(recording).0).to_string(), refusal.replace('"', "\\\""));
    assert!(old.is_match(&text));
    Cluster(serde_json::from_str(&old.replace_all(&text, escaped)).unwrap())
}

#[test]
fn a_refused_change_to_a_stateful_set_is_found_in_the_words_of_kubernetes_1_37() {
    for refusal in [
        r#"spec.volumeClaimTemplates: Invalid value: [{"name":"CANARY","Spec":{"Selector":null}}]: field is immutable"#,
        r#"spec.volumeClaimTemplates: Invalid value: [{"name":"CANARY","Sp"#,
        "spec.volumeClaimTemplates: Invalid value: null: field is immutable",
        r#"spec.serviceName: Invalid value: "CANARY": field is immutable"#,
    ] {
        for (recording, kind) in [("argocd/template-grown", APP), ("flux/release-template-grown", "HelmRelease")] {
            let text = reworded(recording, refusal)
                .gives(&[&format!("change-refused {kind}")], "refuses its change to the StatefulSet");
            assert!(!text.contains("CANARY"), "{text}");
        }
    }
}

#[test]
fn values_that_differ_from_a_refused_stateful_set_are_the_cause_whatever_the_refusal_says() {
    let values = json!({"spec": {"values": {"persistence": {"size": "50Gi"}}}});
    reworded("flux/release-template-grown", "")
        .set("HelmRelease", "app", json!({"spec": {"values": null}}))
        .set("HelmRelease", "app", values)
        .gives(&["values-change-refused HelmRelease"], "to \"50Gi\", which Kubernetes refuses");
}

#[test]
fn an_application_is_in_the_report_on_the_namespace_that_it_deploys_to() {
    for (namespace, count) in [("template-grown", 1), ("other", 0)] {
        let mut facts = facts(&objects("argocd/template-grown"));
        facts.namespace = Some(namespace.into());
        let found = diagnose(&facts, &Config::parse("").unwrap(), 0);
        assert_eq!(found.problems.len(), count);
    }
}

#[test]
fn a_k3s_chart_is_a_root_unless_its_release_is_stuck() {
    let with_chart = |recording: &str, claim: &str, status: Value, pod: Value| {
        let of_release = json!({"metadata": {"annotations": {"meta.helm.sh/release-name": "app"}}});
        let mut cluster = Cluster::of(recording).set(CLAIM, claim, of_release);
        let spec = json!({"chart": "app", "targetNamespace": cluster.find(CLAIM, claim)["metadata"]["namespace"]});
        let metadata =
            json!({"namespace": "kube-system", "name": "app", "labels": {"helmcharts.helm.cattle.io/chart": "app"}});
        cluster.0.retain(|object| object["kind"] != APP);
        cluster.0.extend([
            json!({"apiVersion": "helm.cattle.io/v1", "kind": "HelmChart", "metadata": metadata, "spec": spec, "status": status}),
            json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {}, "status": pod}),
        ]);
        cluster
    };
    let bound = |status, pod| with_chart("argocd/healthy", "race-csa-data", status, pod);
    let pod = |phase: &str, restarts: u32| json!({"phase": phase, "containerStatuses": [{"restartCount": restarts}]});
    let message = "Job has reached configured number of retries without succeeding";
    let failed =
        json!({"conditions": [{"type": "Failed", "status": "True", "reason": "Job failed", "message": message}]});

    bound(json!({}), pod("Running", 2)).gives(&[], "Nothing is stuck.");
    bound(json!({}), pod("Succeeded", 9)).gives(&[], "Nothing is stuck.");
    bound(json!({}), pod("Running", 9))
        .gives(&["k3s-chart-failed HelmChart"], "logs job/helm-install-app -n kube-system");
    let text = bound(failed.clone(), json!({})).gives(&["k3s-chart-failed HelmChart"], message);
    assert!(text.contains("First set spec.failurePolicy: abort in the HelmChart."), "{text}");
    let abort = json!({"failurePolicy": "abort"});
    // The spec of the chart, that of its config, and whether k3s would uninstall.
    for (chart, config, is_cautioned) in [(&abort, &json!({}), true), (&json!({}), &abort, false)] {
        let mut cluster = bound(failed.clone(), json!({})).set("HelmChart", "app", json!({"spec": chart}));
        let metadata = json!({"namespace": "kube-system", "name": "app"});
        cluster.0.push(
            json!({"apiVersion": "helm.cattle.io/v1", "kind": "HelmChartConfig", "metadata": metadata, "spec": config}),
        );
        let text = cluster.gives(&["k3s-chart-failed HelmChart"], message);
        let cautions = ["failurePolicy", "abort in the HelmChartConfig"].map(|words| text.contains(words));
        assert_eq!(cautions, [is_cautioned; 2], "{text}");
    }
    let aliased = json!({"spec": {"repo": "https://charts.example.com", "chart": "vendor/app"}});
    bound(failed.clone(), json!({}))
        .set("HelmChart", "app", aliased)
        .gives(&["k3s-chart-not-found HelmChart"], "chart: app");
    with_chart("argocd/claim-pending", "claim-pending-data", failed, json!({}))
        .gives(&["class-not-found PersistentVolumeClaim"], "HelmChart \"kube-system/app\": its install fails");
}
