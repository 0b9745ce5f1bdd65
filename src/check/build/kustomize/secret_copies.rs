//! `replacements` and `vars` can copy a Secret's value, or a part of it, into a field that findings quote. Such a folder
//! is built once more without them, and each value that differs is replaced by a placeholder.

use std::fs;

use super::staged::{Folder, read};
use crate::prelude::*;

/// Removes the replacements and vars that may read a Secret from the staged folder. Returns whether there were any.
pub fn leave_out(folder: &mut Folder) -> anyhow::Result<bool> {
    let mut has_any = false;
    let mut keep_public = |entries: &mut Vec<Value>| {
        let before = entries.len();
        entries.retain(|entry| !reads_secret(entry));
        has_any |= entries.len() < before;
    };
    for name in items(&folder.kustomization["replacements"]).iter().filter_map(|entry| entry["path"].as_str()) {
        let file = folder.path.join(name);
        let Some(written) = read(&file).ok().and_then(|text| Some(yaml::single(&text).ok()??.to_json())) else {
            continue;
        };
        let mut entries = if let Value::Array(entries) = written { entries } else { vec![written] };
        keep_public(&mut entries);
        fs::write(file, yaml::from_json(&entries.into()))?;
    }
    for key in ["replacements", "vars"] {
        folder.kustomization.get_mut(key).and_then(Value::as_array_mut).into_iter().for_each(&mut keep_public);
    }
    if has_any {
        folder.save()?;
    }
    Ok(has_any)
}

fn reads_secret(entry: &Value) -> bool {
    let text = |outer, inner| field(entry, outer).and_then(|it| field(it, inner)).and_then(Value::as_str);
    let kind = text("source", "kind").or(text("objref", "kind")).unwrap_or_default();
    // Without a path, it reads the name.
    let path = text("source", "fieldPath").or(text("fieldref", "fieldPath")).unwrap_or_default();
    let is_of_secret = kind == "Secret" || (kind.is_empty() && !path.starts_with("spec."));
    is_of_secret && !path.is_empty() && !path.starts_with("metadata.")
}

/// Go reads JSON keys in any letter case.
fn field<'v>(map: &'v Value, name: &str) -> Option<&'v Value> {
    map.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

/// Equal texts get equal placeholders, so that objects still refer to each other.
#[derive(Default)]
pub struct Placeholders(HashMap<String, usize>);

impl Placeholders {
    /// `real` is one object as kustomize printed it, and `public` the same one from the build after [`leave_out`].
    pub fn hide(&mut self, real: &str, public: &str) -> String {
        let Ok(Some(root)) = yaml::single(real) else { return real.into() };
        let (public, mut copies) = (yaml::single(public).ok().flatten(), Vec::new());
        let is_secret = root.text_at(&["kind"]) == "Secret";
        root.walk(&mut |path, node| {
            let Some(value) = node.written().filter(|value| !value.trim().is_empty()) else { return };
            // A Secret's data is never printed, and a release may take its values from it.
            let stays = is_secret && (path.starts_with("data") || path.starts_with("stringData"));
            if !stays && public.as_ref().and_then(|it| it.at(path)?.written()) != Some(value) {
                let next = self.0.len() + 1;
                copies.push((node.span, *self.0.entry(value.into()).or_insert(next)));
            }
        });
        copies.sort_unstable_by_key(|(span, _)| span.start);
        let (mut text, mut end) = (String::new(), 0);
        for (span, number) in copies {
            text += &format!("{}$(SECRET_{number})", real.get(end..span.start).unwrap_or_default());
            // A block of text ends with the line break and indent of what follows.
            end = real.get(..span.end).unwrap_or(real).trim_end().len();
        }
        text + real.get(end..).unwrap_or_default()
    }
}
