//! The entries of a kustomization's `transformers` that are safe to run: kustomize's own, which read no file but a patch.

use super::artifact::{Artifact, join};
use crate::check::source::Source;
use crate::prelude::*;

const PLAIN: [&str; 8] =
    ["Annotations", "ImageTag", "Label", "Namespace", "Prefix", "PrefixSuffix", "ReplicaCount", "Suffix"];
const PATCH_FIELDS: [&str; 7] = ["apiVersion", "kind", "metadata", "options", "patch", "path", "target"];

/// The transformers in a file, or in a folder whose kustomization only lists files, if all are safe.
pub fn at(source: &Source, artifact: &Artifact, path: &str) -> Option<Vec<Value>> {
    let of_file = |path: &str| written_as(&source.text(artifact.file(path)?).ok()?);
    let Some(kustomization) = artifact.kustomization_in(path) else { return of_file(path) };
    let text = source.text(kustomization).ok()?;
    let root = yaml::single(&text).ok()??;
    root.entries().iter().all(|entry| ["apiVersion", "kind", "resources"].contains(&&*entry.key)).then_some(())?;
    let files = root.get(&["resources"])?.items().iter().map(|name| of_file(&join(path, name.written()?)?));
    Some(files.collect::<Option<Vec<_>>>()?.concat())
}

pub fn written_as(text: &str) -> Option<Vec<Value>> {
    let (mut documents, mut are_safe) = (Vec::new(), true);
    let parsed = yaml::documents(text, |document| {
        let kind = document.kind.strip_suffix("Transformer").unwrap_or_default();
        let is_patch = kind == "Patch" && document.node.entries().iter().all(|it| PATCH_FIELDS.contains(&&*it.key));
        are_safe &= document.api_version == "builtin" && (is_patch || PLAIN.contains(&kind));
        documents.push(document.node.to_json());
    });
    (parsed.is_ok() && are_safe).then_some(documents)
}
