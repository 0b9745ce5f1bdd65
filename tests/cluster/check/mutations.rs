//! Valid objects with one field changed at random: `check` gives an error exactly where the API server refuses.

use std::collections::HashSet;

use fastrand::Rng;
use serde_json::{Value, json};

use super::Checked;
use rig::{Api, Cluster, Reply, binary, objects};

const SEED: u64 = 1;
const CHANGES_PER_OBJECT: usize = 60;

/// The only fields of a workload that `check` promises to validate.
const WORKLOAD_FIELDS: [&str; 6] = ["volume", "replicas", "nodeSelector", "RetentionPolicy", "Mounts", "Devices"];

struct Mutation {
    base: Value,
    changed: Value,
    pointer: String,
}

fn pointers(value: &Value, at: &str, all: &mut Vec<String>) {
    let keys = value.as_object().into_iter().flatten().map(|(key, value)| (key.replace('/', "~1"), value));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, value)| (index.to_string(), value));
    for (step, value) in keys.chain(items) {
        all.push(format!("{at}/{step}"));
        pointers(value, &format!("{at}/{step}"), all);
    }
}

fn mutations(rng: &mut Rng) -> Vec<Mutation> {
    let values = json!(["", "a b", "Word", "a.b", "/a/../b", "1GB", "1", 0, -1, 755, true, [], {}, [""]]);
    let mut all = Vec::new();
    for base in objects::from_yaml(include_str!("../../fixtures/valid-objects.yaml")) {
        let mut fields = Vec::new();
        pointers(&base, "", &mut fields);
        // Without its spec, an object counts as a patch.
        let fixed = ["/apiVersion", "/kind", "/metadata", "/metadata/name", "/metadata/namespace", "/spec"];
        fields.retain(|field| !fixed.contains(&field.as_str()));
        fields.retain(|field| base["apiVersion"] != "apps/v1" || WORKLOAD_FIELDS.iter().any(|key| field.contains(key)));
        for _ in 0..CHANGES_PER_OBJECT {
            let (mut base, pointer) = (base.clone(), rng.choice(&fields).unwrap().clone());
            base["metadata"]["name"] = format!("changed-{}", all.len()).into();
            let operation = match rng.u8(..4) {
                0 => json!({"op": "remove", "path": pointer}),
                1 if base.pointer(&pointer).unwrap().is_object() => {
                    json!({"op": "add", "path": format!("{pointer}/extra"), "value": ""})
                }
                _ => json!({"op": "replace", "path": pointer, "value": rng.choice(values.as_array().unwrap())}),
            };
            let mut changed = base.clone();
            json_patch::patch(&mut changed, &[serde_json::from_value(operation).unwrap()]).unwrap();
            all.push(Mutation { base, changed, pointer });
        }
    }
    all
}

/// What docs/check.md and docs/workloads.md say is not checked.
fn is_left_out(mutation: &Mutation, reply: &Reply, is_update: bool) -> bool {
    let is_unknown_to_a_pod = mutation.pointer.starts_with("/spec/template") && reply.text.contains("unknown field");
    is_unknown_to_a_pod
        || (!is_update
            && mutation.pointer == "/spec/volumeAttributesClassName"
            && mutation.base["kind"] == "PersistentVolume")
        || (is_update && mutation.pointer.starts_with("/spec/dataSource"))
}

fn assert_same_verdicts(cluster: &Cluster, stored: Option<&str>, tried: &[(&Mutation, Reply)]) {
    let input: String = tried.iter().map(|(mutation, _)| format!("{}\n", mutation.changed)).collect();
    let flags = Vec::from_iter(stored.into_iter().flat_map(|file| ["--stored", file]));
    let checked = Checked::of(cluster.scratch().command(binary()), &flags, &input);
    let ending = if stored.is_some() { "-change-refused" } else { "-field" };
    let errors =
        checked.findings.iter().filter(|it| it["severity"] == "deny" && it["rule"].as_str().unwrap().ends_with(ending));
    let denied: HashSet<_> = errors.map(|finding| &finding["name"]).collect();
    let wrong = tried.iter().filter(|(mutation, reply)| match denied.contains(&mutation.changed["metadata"]["name"]) {
        true => reply.success(),
        false => !reply.success() && !is_left_out(mutation, reply, stored.is_some()),
    });
    let wrong: String =
        wrong.map(|(it, reply)| format!("{}: {}\n{}\n\n", it.pointer, it.changed, reply.text)).collect();
    assert!(wrong.is_empty(), "{wrong}");
    assert!((20..tried.len() - 20).contains(&denied.len()), "{} of {} are refused", denied.len(), tried.len());
}

pub fn get_the_verdicts_of_the_api_server(cluster: &Cluster) {
    let (api, all) = (cluster.api(), mutations(&mut Rng::with_seed(SEED)));
    let create = |object: &Value| {
        let path = format!("{}?fieldValidation=Strict", Api::collection(object));
        api.dry_run().send("POST", &path, "application/json", Some(object))
    };
    let created: Vec<_> = all.iter().map(|mutation| (mutation, create(&mutation.changed))).collect();
    assert_same_verdicts(cluster, None, &created);

    let valid = created.iter().filter(|(it, reply)| reply.success() && it.base["kind"] != "Deployment");
    let stored: String =
        valid.clone().map(|(mutation, _)| format!("{}\n", api.apply(&mutation.base).succeeds())).collect();
    let updated: Vec<_> = valid.map(|(mutation, _)| (*mutation, api.dry_run().apply(&mutation.changed))).collect();
    assert_same_verdicts(cluster, Some(&cluster.scratch().write("stored.json", stored)), &updated);
}
