//! Runs kustomize without its Kubernetes schema where the schema cannot change the result.
//!
//! At its first strategic merge patch, kustomize loads the schema of all built-in kinds, which takes six times as long
//! as a whole small build. The schema says how to merge lists, and has no entry for a custom resource. So if only
//! custom resources are patched, as HelmReleases often are, an empty schema gives the same output.

use std::fs;

use super::staged::{Folder, read};
use crate::prelude::*;

const SCHEMA_FILE: &str = "empty-schema.json";
/// A comment with this in it gives a field the merge rules of a built-in type.
const SCHEMA_REFERENCE: &str = "#/definitions/io.k8s";

/// Whether there are strategic merge patches, and all of them are for custom resources.
pub fn would_help(folders: &[Folder]) -> anyhow::Result<bool> {
    let mut merges = false;
    for folder in folders {
        let fields = &folder.kustomization;
        let file = |name: &Value| read(&folder.path.join(name.as_str().unwrap_or_default()));
        let own = items(&fields["patches"]).iter().map(|entry| {
            (entry["patch"].as_str().map_or_else(|| file(&entry["path"]), |text| Ok(text.into())), &entry["target"])
        });
        for (text, target) in
            items(&fields["patchesstrategicmerge"]).iter().map(|it| (file(it), &Value::Null)).chain(own)
        {
            let Some(is_merge) = text.ok().and_then(|text| merges_custom_resources(&text, target)) else {
                return Ok(false);
            };
            merges |= is_merge;
        }
    }
    Ok(merges && !folders.iter().map(may_need_schema).collect::<anyhow::Result<Vec<_>>>()?.contains(&true))
}

/// `Some(false)` for a JSON patch, and `None` for a patch that may be merged into a built-in kind.
fn merges_custom_resources(patch: &str, target: &Value) -> Option<bool> {
    let (mut merges, mut are_custom) = (false, true);
    let visit = |document: yaml::Document<'_, '_>| {
        if document.kind.is_empty() && document.node.entry("op").is_some() {
            return;
        }
        let is_custom_kind = |name: &str| Kind::ALL.iter().any(|kind| kind.name() == name && kind.is_flux());
        merges = true;
        are_custom &= match target {
            Value::Null => is_custom(document.api_version),
            _ => target["group"].as_str().is_some_and(is_custom) || target["kind"].as_str().is_some_and(is_custom_kind),
        };
    };
    yaml::documents(patch, visit).ok()?;
    are_custom.then_some(merges)
}

/// Takes a group or an `apiVersion`. A target's group is a regular expression, so only a plain name counts.
fn is_custom(api_version: &str) -> bool {
    let group = api_version.split('/').next().unwrap_or_default();
    let is_plain = group.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
    is_plain && group.contains('.') && !group.ends_with("k8s.io")
}

fn may_need_schema(folder: &Folder) -> anyhow::Result<bool> {
    let has_mark = |file: &PathBuf| {
        let text = fs::read(file).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        text.map_or(true, |text| text.contains(SCHEMA_REFERENCE) || text.contains("PatchTransformer"))
    };
    Ok(!folder.kustomization["openapi"].is_null() || folder.files()?.iter().any(has_mark))
}

/// Runs `build` while `top` names an empty schema. `None` if the folder must be built again with the real schema.
pub fn build(
    top: &Folder,
    build: impl FnOnce() -> anyhow::Result<Result<String, String>>,
) -> anyhow::Result<Option<String>> {
    let (mut changed, schema) = (top.clone(), top.path.join(SCHEMA_FILE));
    changed.kustomization["openapi"] = json!({"path": SCHEMA_FILE});
    fs::write(&schema, "{}")?;
    changed.save()?;
    let outcome = build()?;
    fs::remove_file(schema)?;
    top.save()?;
    Ok(outcome.ok().filter(|output| !embeds_built_in_kind(output)))
}

/// kustomize also looks up the schema of an object that is written inside a custom resource, unless it is in a list.
fn embeds_built_in_kind(output: &str) -> bool {
    fn embeds(node: &Node<'_>) -> bool {
        let is_built_in =
            |node: &Node<'_>| node.entry("apiVersion").is_some() && !is_custom(node.text_at(&["apiVersion"]));
        node.entries().iter().any(|entry| is_built_in(&entry.node) || embeds(&entry.node))
    }
    let mut found = false;
    yaml::documents(output, |it| found |= is_custom(it.api_version) && embeds(it.node)).is_err() || found
}
