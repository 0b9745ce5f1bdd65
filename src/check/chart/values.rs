//! A release's values, merged as Flux's `ChartValuesFromReferences` does.

use std::collections::HashSet;

use anyhow::{Context, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::helm_set::{self, SyntaxError};
use super::package::Chart;
use crate::check::disclosure::{self, PublicText};
use crate::model::text::{self, quoted};
use crate::model::{FieldPath, Kind, Release, Step, ValuesSource};
use crate::path;
use crate::rules::files::chart_render;
use crate::rules::{Effect, Finding, Findings};
use crate::yaml::{self, Node};

#[derive(Default)]
pub struct Values {
    pub merged: Value,
    /// The winner last.
    layers: Vec<Layer>,
    /// The paths that have a YAML anchor, there or below.
    anchored: HashSet<FieldPath>,
    /// Why these may not be all the values.
    pub gaps: Vec<String>,
    /// What keeps Flux from merging them.
    pub errors: Vec<Finding>,
}

/// What one field of the release contributes.
struct Layer {
    field: FieldPath,
    values: Value,
    is_secret: bool,
    /// It is a `targetPath` that wins over the inline values.
    overrides_inline: bool,
}

impl Values {
    /// `objects` has the ConfigMap or Secret of each `valuesFrom` entry, if that is in the input.
    pub fn merge(release: &Node<'_>, sources: &[ValuesSource], objects: &[Option<&Value>]) -> Self {
        let mut values = Self { merged: json!({}), ..Self::default() };
        let node = release.get(&["spec", "values"]).filter(|inline| inline.is_map());
        let written = node.map_or_else(|| json!({}), |node| values.read_tree(node));
        let mut inline = written.clone();
        for (index, (source, object)) in sources.iter().zip(objects).enumerate() {
            let field = path!["spec", "valuesFrom", index];
            let is_literal = release.at(&field).is_some_and(|entry| entry.text_at(&["literal"]) == "true");
            let added = match object.map(|object| content(object, source)).transpose().map(Option::flatten) {
                Ok(None) if source.optional => Ok(()),
                Ok(None) if object.is_none() => Err(anyhow::anyhow!("is not in the input")),
                Ok(None) => Err(anyhow::anyhow!("has no key {}", quoted(source.key()))),
                Ok(Some(text)) if source.target_path.is_empty() => values.add_document(field, &text, source),
                Ok(Some(text)) => values.add_target(field, &text, source, is_literal, &mut inline),
                Err(error) => Err(error),
            };
            let gap = added.err().map(|why| format!("the {} {} {why}", source.kind, quoted(&source.name)));
            values.gaps.extend(gap.filter(|gap| !values.gaps.contains(gap)));
        }
        overlay(&mut values.merged, &inline);
        let field = path!["spec", "values"];
        values.layers.push(Layer { field, values: written, is_secret: false, overrides_inline: false });
        values.layers.sort_by_key(|layer| layer.overrides_inline);
        values
    }

    fn add_document(&mut self, field: FieldPath, text: &str, source: &ValuesSource) -> anyhow::Result<()> {
        let Some(root) = yaml::single(text).ok().context("does not have valid YAML")? else { return Ok(()) };
        ensure!(root.is_map(), "does not have a map");
        let values = self.read_tree(&root);
        overlay(&mut self.merged, &values);
        self.layers.push(Layer { field, values, is_secret: is_secret(source), overrides_inline: false });
        Ok(())
    }

    /// Flux merges the inline values before each `targetPath`, and once more at the end.
    fn add_target(
        &mut self,
        field: FieldPath,
        text: &str,
        source: &ValuesSource,
        is_literal: bool,
        inline: &mut Value,
    ) -> anyhow::Result<()> {
        let target =
            FieldPath::from_helm_set(&source.target_path).context("has a targetPath that Helm cannot follow")?;
        let parsed = if is_literal { Ok(vec![(target, text.into())]) } else { helm_set::assignments(target, text) };
        let assignments = match parsed {
            Ok(assignments) => assignments,
            Err(_) if has_variable(&text.into()) => bail!("has a variable"),
            Err(error) => {
                self.report(field, source, &error);
                bail!("has a value that Flux cannot set")
            }
        };
        let shared: Vec<_> = assignments.iter().map(|(path, _)| is_shared(path, &self.merged, inline)).collect();
        overlay(&mut self.merged, inline);
        for ((path, value), overrides_inline) in assignments.into_iter().zip(shared) {
            let mut values = json!({});
            *path.slot_in(&mut values) = value.clone();
            if overrides_inline {
                *path.slot_in(inline) = value.clone();
            }
            *path.slot_in(&mut self.merged) = value;
            self.layers.push(Layer { field: field.clone(), values, is_secret: is_secret(source), overrides_inline });
        }
        Ok(())
    }

    fn report(&mut self, field: FieldPath, source: &ValuesSource, error: &SyntaxError) {
        let (cause, character) = match error {
            SyntaxError::Comma => ("a comma ends the value, even in quotes", "each comma"),
            SyntaxError::List => ("a leading brace starts a list", "that brace and each comma"),
        };
        let message = format!(
            "Flux cannot set {} from the {} {}: it reads the text as Helm's --set does, where {cause}.",
            quoted(&source.target_path),
            source.kind,
            quoted(&source.name)
        );
        let fix = format!("Put a backslash before {character}. Or, from Flux 2.9, add literal: true to this entry.");
        Findings::new(&chart_render::RULE, &mut self.errors).deny(field, message, fix).effect(Effect::ValuesError);
    }

    fn read_tree(&mut self, root: &Node<'_>) -> Value {
        root.walk(&mut |path, node| {
            let lengths = (1..=path.0.len()).filter(|_| node.is_anchored);
            self.anchored.extend(lengths.map(|length| FieldPath(path.0[..length].to_vec())));
        });
        root.to_json()
    }

    /// The field of the release that sets this value.
    pub fn origin(&self, path: &FieldPath) -> Option<FieldPath> {
        let Layer { field, .. } = self.layers.iter().rev().find(|layer| path.find_in(&layer.values).is_some())?;
        Some(if *field == path!["spec", "values"] { field.join(path.clone()) } else { field.clone() })
    }

    pub fn has_anchor(&self, path: &FieldPath) -> bool {
        self.anchored.contains(path)
    }

    /// The chart's own text, the release's names, and the keys and storage settings that come from no Secret.
    pub fn public_text(&self, chart: &Chart, release: &Release) -> PublicText {
        let mut public = PublicText::default();
        chart.family().into_iter().flat_map(|chart| chart.files.values()).for_each(|text| public.allow(text));
        public.allow(&release.release_name());
        public.allow(release.target_namespace());
        release.spec.values_from.iter().for_each(|source| public.allow(&source.target_path));
        for layer in &self.layers {
            if layer.is_secret {
                strings(&layer.values, &mut |text| public.forbid(text));
            } else {
                allow_settings(&layer.values, &mut FieldPath::default(), &mut public);
            }
        }
        public
    }

    /// A path in the values, without the keys that only a Secret has.
    pub fn shown_path(&self, path: &FieldPath, public: &PublicText) -> FieldPath {
        let is_open = self.layers.iter().any(|layer| !layer.is_secret && path.find_in(&layer.values).is_some());
        if is_open { path.clone() } else { public.shown_path(path) }
    }
}

fn is_secret(source: &ValuesSource) -> bool {
    source.object_kind() == Some(Kind::Secret)
}

fn allow_settings(value: &Value, at: &mut FieldPath, public: &mut PublicText) {
    match value {
        Value::Object(map) => {
            // Charts take whole manifests as values too.
            if let [Some(api_version), Some(kind)] = ["apiVersion", "kind"].map(|key| value[key].as_str()) {
                public.allow(api_version);
                public.allow(kind);
            }
            for (key, value) in map {
                public.allow(key);
                at.0.push(key.into());
                allow_settings(value, at, public);
                at.0.pop();
            }
        }
        Value::Array(items) => items.iter().for_each(|item| allow_settings(item, at, public)),
        _ if disclosure::is_storage_setting(at) => strings(value, &mut |text| public.allow(text)),
        _ => {}
    }
}

/// Whether setting this path changes the inline values too. Flux's merge copies a map only where both sides have
/// one, and otherwise shares the inline map or list.
fn is_shared(path: &FieldPath, mut merged: &Value, mut inline: &Value) -> bool {
    for (step, next) in path.0.iter().zip(path.0.iter().skip(1)) {
        let Step::Key(key) = step else { return false };
        (merged, inline) = (&merged[&**key], &inline[&**key]);
        match (inline, next) {
            (Value::Object(_), _) if merged.is_object() => {}
            (Value::Object(_), _) => return true,
            (Value::Array(items), Step::Index(index)) => return *index < items.len(),
            _ => return false,
        }
    }
    false
}

fn content(object: &Value, source: &ValuesSource) -> anyhow::Result<Option<String>> {
    ensure!(object.get("sops").is_none(), "is encrypted");
    let [plain, data] = ["stringData", "data"].map(|field| object[field][source.key()].as_str());
    match (plain, data) {
        (None, Some(encoded)) if source.kind == "Secret" => {
            let bytes = BASE64_STANDARD.decode(encoded.replace(['\n', '\r'], "")).ok();
            Ok(Some(bytes.and_then(|bytes| String::from_utf8(bytes).ok()).context("does not have text in base64")?))
        }
        _ => Ok(plain.or(data).map(String::from)),
    }
}

/// Maps merge; anything else is replaced.
pub fn overlay(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            over.iter().for_each(|(key, value)| overlay(base.entry(key).or_insert(Value::Null), value));
        }
        (base, over) => *base = over.clone(),
    }
}

fn strings(value: &Value, visit: &mut impl FnMut(&str)) {
    match value {
        Value::String(text) => visit(text),
        Value::Number(number) => visit(&number.to_string()),
        Value::Array(items) => items.iter().for_each(|item| strings(item, visit)),
        Value::Object(map) => map.values().for_each(|item| strings(item, visit)),
        _ => {}
    }
}

/// Whether Flux will still substitute or decrypt something in here. Helm itself expands a value's `{{ }}`.
pub fn has_variable(value: &Value) -> bool {
    let mut found = false;
    strings(value, &mut |text| found |= text::is_placeholder(text) && !text.contains("{{"));
    found
}
