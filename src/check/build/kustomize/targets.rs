//! kustomize fails on a patch without a `target` whose object is not there, as when it is in a remote base that we left
//! out. With a `target`, such a patch does nothing.

use std::fs::File;

use serde_json::Map;

use crate::prelude::*;

/// `folder` has the staged files that the kustomization names.
pub fn give_to_patches(kustomization: &mut Map<String, Value>, folder: &Path) {
    let [merges, own] = ["patchesstrategicmerge", "patches"].map(|key| kustomization.remove(key).unwrap_or_default());
    let merges = items(&merges).iter().map(|file| json!({"path": file}));
    let mut patches = Vec::new();
    for entry in merges.chain(items(&own).iter().cloned()) {
        let from_file = || yaml::read_text(File::open(folder.join(entry["path"].as_str()?)).ok()?).ok();
        let text = entry["patch"].as_str().map(String::from).or_else(from_file);
        match text.filter(|_| entry["target"].is_null()).and_then(|text| with_targets(&text)) {
            Some(targeted) => patches.extend(targeted),
            None => patches.push(entry),
        }
    }
    kustomization.insert("patches".into(), patches.into());
}

/// One entry for each document.
fn with_targets(text: &str) -> Option<Vec<Value>> {
    let mut entries = Vec::new();
    let parsed = yaml::documents(text, |document| {
        let [name, namespace] = ["name", "namespace"].map(|key| document.node.text_at(&["metadata", key]));
        let target = json!({"kind": document.kind, "name": regex_lite::escape(name), "namespace": namespace});
        let entry = || json!({"patch": yaml::from_json(&document.node.to_json()), "target": target});
        entries.extend(document.node.is_map().then(entry));
    });
    parsed.ok().map(|_| entries)
}
