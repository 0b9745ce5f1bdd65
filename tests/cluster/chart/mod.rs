//! The Helm chart, and the manifests that are rendered from it.

mod alerts;
mod audit;
mod dashboard;
mod guards;
mod image;
mod lifecycle;
mod manifests;
mod options;
mod rights;
mod scope;
mod subchart;

use serde_json::Value;

use rig::{AUDIT, CHART, Cluster, Helm, Kubernetes, NAME, Output, Run, Scratch, objects, tools};

const CA: &str = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";

fn template(helm: Helm, kubernetes: Kubernetes, values: &Value) -> Output {
    Scratch::default()
        .command(tools::helm(helm))
        .args(["template", NAME, CHART, "--namespace", NAME, "--values", "-"])
        .args(["--kube-version", kubernetes.version()])
        .run_with_input(&values.to_string())
}

/// The objects that these values give on 1.34.
fn render(values: &Value) -> Vec<Value> {
    objects::from_yaml(&template(Helm::V4, Kubernetes::V1_34, values).succeeds().stdout)
}

/// The first of its kind that is not the audit's.
#[track_caller]
fn find<'a>(objects: &'a [Value], kind: &str) -> &'a Value {
    let found = objects.iter().find(|object| object["kind"] == kind && object["metadata"]["name"] != AUDIT);
    found.unwrap_or_else(|| panic!("no {kind}"))
}

#[track_caller]
fn find_of_audit<'a>(objects: &'a [Value], kind: &str) -> &'a Value {
    let found = objects.iter().find(|object| object["kind"] == kind && object["metadata"]["name"] == AUDIT);
    found.unwrap_or_else(|| panic!("the audit has no {kind}"))
}

/// The entries of both webhook configurations.
fn webhooks(objects: &[Value]) -> Vec<&Value> {
    let entries: Vec<_> = objects.iter().filter_map(|object| object["webhooks"].as_array()).flatten().collect();
    assert!(!entries.is_empty());
    entries
}

/// Every object in the cluster that carries the chart's label, as `kind/name`.
fn installed(cluster: &Cluster) -> Vec<String> {
    let kinds = "deployments,services,secrets,configmaps,serviceaccounts,poddisruptionbudgets,\
        networkpolicies,roles,rolebindings,clusterroles,clusterrolebindings,\
        mutatingwebhookconfigurations,validatingwebhookconfigurations";
    let listed =
        cluster.kubectl(&["get", kinds, "-A", "-o=name", &format!("-l=app.kubernetes.io/name in ({NAME},{AUDIT})")]);
    listed.succeeds().stdout.lines().map(str::to_owned).collect()
}
