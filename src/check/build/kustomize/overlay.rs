//! What kustomize-controller writes into a folder's kustomization. It edits that file and does not wrap it, so its
//! namespace and prefix replace the file's, and its patches come last.

use serde_json::Map;

use crate::prelude::*;

/// The fields of a Flux Kustomization's spec that change what kustomize builds.
#[rustfmt::skip]
pub const FIELDS: [&str; 10] = [
    "targetNamespace", "namePrefix", "nameSuffix", "patches", "patchesStrategicMerge", "patchesJson6902", "images",
    "components", "ignoreMissingComponents", "commonMetadata",
];

/// The controller decodes the file into Go's types, which takes `newTag: 16` as text, and writes it again. kustomize
/// refuses such a value in the other kustomizations.
pub fn as_flux_reads(mut kustomization: Map<String, Value>) -> Map<String, Value> {
    fn quote(key: &str, value: &mut Value, in_labels: bool) {
        let has_labels = key == "pairs" || ["labels", "annotations"].iter().any(|it| key.to_lowercase().ends_with(it));
        match value {
            Value::Number(_) if in_labels || !["count", "index"].contains(&key) => *value = value.to_string().into(),
            Value::Bool(_) if in_labels => *value = value.to_string().into(),
            Value::Array(items) => items.iter_mut().for_each(|item| quote("", item, false)),
            Value::Object(fields) => fields.iter_mut().for_each(|(key, field)| quote(key, field, has_labels)),
            _ => {}
        }
    }
    kustomization.iter_mut().for_each(|(key, value)| quote(key, value, false));
    kustomization
}

/// `components` are those of the spec, already staged.
pub fn apply(kustomization: &mut Map<String, Value>, spec: &Value, components: Vec<Value>) {
    for (from, to) in [("targetNamespace", "namespace"), ("namePrefix", "nameprefix"), ("nameSuffix", "namesuffix")] {
        kustomization.extend(spec[from].as_str().filter(|text| !text.is_empty()).map(|text| (to.into(), text.into())));
    }
    let as_text = |patch: &Value| patch.as_str().map_or_else(|| patch.to_string(), String::from);
    let patch = |entry: &Value| json!({"patch": as_text(&entry["patch"]), "target": entry["target"]});
    let patches = items(&spec["patches"]).iter().chain(items(&spec["patchesJson6902"])).map(patch);
    let merges = items(&spec["patchesStrategicMerge"]).iter().map(|merge| json!({"patch": merge.to_string()}));
    let stamps = [("Label", "labels"), ("Annotations", "annotations")].into_iter().filter_map(|(kind, field)| {
        let stamp = json!({
            "apiVersion": "builtin",
            "kind": format!("{kind}Transformer"),
            "metadata": {"name": "flux"},
            field: spec["commonMetadata"][field].as_object()?,
            "fieldSpecs": [{"path": format!("metadata/{field}"), "create": true}],
        });
        Some(yaml::from_json(&stamp).into())
    });
    let is_replaced = |image: &Value| items(&spec["images"]).iter().any(|own| own["name"] == image["name"]);
    if let Some(Value::Array(images)) = kustomization.get_mut("images") {
        images.retain(|image| !is_replaced(image));
    }
    for (key, added) in [
        ("patches", merges.chain(patches).collect()),
        ("components", components),
        ("images", items(&spec["images"]).to_vec()),
        ("transformers", stamps.collect()),
        // Only Argo CD has these.
        ("replicas", items(&spec["replicas"]).to_vec()),
    ] {
        let own = kustomization.get(key).map_or(&[][..], items);
        kustomization.insert(key.into(), [own, &added].concat().into());
    }
    kustomization.insert("buildmetadata".into(), json!(["originAnnotations"]));
}
