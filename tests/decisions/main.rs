//! Calls the pure core in process, with tables of cases that would be slow to run on a cluster.

mod admission;
mod budget;
mod changes;
mod charts;
mod claims;
mod drivers;
mod keeping;
mod makers;
mod outages;
mod parameters;
mod server;
mod sources;
mod tenants;
mod trial;
mod uninstalls;
mod unknowns;
mod volumes;
mod workloads;

use serde_json::{Value, json};
use storage_gate::engine::Config;
use storage_gate::model::Severity;
use storage_gate::model::{Kind, Object, Version};
use storage_gate::rules::Finding;
use storage_gate::rules::{self, Context, Stage};
use storage_gate::view::Store;

fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap_or_else(|error| panic!("{error}"))
}

fn merged(mut base: Value, patch: &str) -> Value {
    json_patch::merge(&mut base, &yaml(patch));
    base
}

fn object(kind: Kind, value: &Value) -> Object {
    Object::from_json(kind, &value.to_string()).unwrap()
}

fn class(provisioner: &str, parameters: &str) -> Value {
    json!({
        "metadata": {"name": "disks"},
        "provisioner": provisioner,
        "volumeBindingMode": "WaitForFirstConsumer",
        "parameters": yaml(&format!("{{{parameters}}}")),
    })
}

fn claim(spec: &str) -> Value {
    let base = json!({"storageClassName": "disks", "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "200Gi"}}});
    json!({"metadata": {"namespace": "shop", "name": "data"}, "spec": merged(base, &format!("{{{spec}}}"))})
}

/// A cluster in which all StorageClasses and PVs are known. Objects of other kinds may be missing.
fn cluster(objects: impl IntoIterator<Item = Object>) -> Store {
    let mut store: Store = objects.into_iter().collect();
    store.set_complete(Kind::StorageClass, true);
    store.set_complete(Kind::PersistentVolume, true);
    store
}

fn findings(subject: &Object, store: &Store, config: &Config, minor: u16) -> Vec<Finding> {
    rules::evaluate(subject, &Context::new(store, &config.catalogue, Version { minor }, Stage::Admission))
}

/// `expected` is empty for no finding, or `deny|warn RULE WORDS` for exactly one whose message or fix has the words.
#[track_caller]
fn assert_verdict(case: &str, findings: &[Finding], expected: &str) {
    let parts: Vec<_> = expected.splitn(3, ' ').collect();
    let right = match (findings, parts.as_slice()) {
        ([], [""]) => true,
        ([finding], [severity, rule, words]) => {
            finding.severity == Severity::deny_if(*severity == "deny")
                && finding.rule.id == *rule
                && (finding.message.contains(words) || finding.fix.to_string().contains(words))
        }
        _ => false,
    };
    assert!(right, "{case}\nexpected: {expected:?}\nfound: {findings:#?}");
}

/// The rows of a table whose cells are separated by ` | `.
fn rows(table: &str) -> impl Iterator<Item = (&str, Vec<&str>)> {
    table.lines().filter(|line| !line.is_empty()).map(|line| (line, line.split('|').map(str::trim).collect()))
}
