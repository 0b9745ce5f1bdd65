//! A chart with its values, whoever installs it, in the form of a HelmRelease for the rules.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::check::chart::{overlay, typed};
use crate::model::{FieldPath, Meta, Release, Step, ValuesSource};
use crate::path;
use crate::rules::release::value_not_text;
use crate::rules::{Finding, made};
use crate::yaml;

pub struct Install {
    pub release: Release,
    /// The manifest that asks for it.
    pub owner: usize,
    /// The winner last.
    layers: Vec<Layer>,
}

/// Values that are written in one place.
struct Layer {
    manifest: usize,
    field: FieldPath,
    values: Value,
    /// For a single value, as `--set` gives it, the path that it is for.
    target: Option<FieldPath>,
}

impl Install {
    pub fn new(owner: usize, meta: &Meta, chart: &str, release_name: &str, namespace: &str) -> Self {
        let spec =
            json!({"chart": {"spec": {"chart": chart}}, "releaseName": release_name, "targetNamespace": namespace});
        let release = Release::deserialize(json!({"spec": spec})).unwrap_or_default();
        Self { release: Release { metadata: meta.clone(), ..release }, owner, layers: Vec::new() }
    }

    /// `None` says that the version is not known.
    pub fn of_versions(mut self, versions: Option<&str>) -> Self {
        self.release.set_chart_version(versions.unwrap_or("unknown"));
        self
    }

    /// Lays a map, or a text that has one, over the values so far. `field` is where the manifest has it.
    pub fn add(&mut self, manifest: usize, field: FieldPath, values: &Value) {
        let values = match values {
            Value::String(text) => match yaml::single(text) {
                Ok(root) => root.map_or(Value::Null, |root| root.to_json()),
                Err(_) => return self.add_unknown(),
            },
            other => other.clone(),
        };
        match values {
            Value::Object(_) => self.push(Layer { manifest, field, values, target: None }),
            Value::Null => {}
            _ => self.add_unknown(),
        }
    }

    /// As Helm's `--set` does.
    pub fn set(&mut self, field: FieldPath, target: &str, value: &Value, is_text: bool) {
        // A list is filled up to the index, so a high one would cost far more than its text.
        let is_modest = |target: &FieldPath| !target.0.iter().any(|step| matches!(step, Step::Index(100..)));
        let Some(target) = FieldPath::from_helm_set(target).filter(is_modest) else { return self.add_unknown() };
        let value = value.as_str().filter(|_| !is_text).map_or_else(|| value.clone(), |text| typed(text.into()));
        *target.slot_in(&mut self.release.spec.values) = value;
        self.layers.push(Layer { manifest: self.owner, field, values: Value::Null, target: Some(target) });
    }

    /// Notes that there are more values than we see.
    pub fn add_unknown(&mut self) {
        self.release.spec.values_from.push(ValuesSource::default());
    }

    fn push(&mut self, layer: Layer) {
        overlay(&mut self.release.spec.values, &layer.values);
        self.layers.push(layer);
    }

    /// Whether the rules see all of its values when they judge the owner, a HelmRelease.
    pub fn is_inline(&self) -> bool {
        self.layers.iter().all(|layer| layer.manifest == self.owner)
    }

    /// Moves a finding on the release to the manifest and field that have the value.
    pub fn place(&self, finding: Finding) -> Option<(usize, Finding)> {
        let value = FieldPath(finding.path.0.strip_prefix(&*path!["spec", "values"].0)?.to_vec());
        let (manifest, field) = self.layers.iter().rev().find_map(|layer| match &layer.target {
            Some(target) => target.0.starts_with(&value.0).then(|| (layer.manifest, layer.field.clone())),
            None => value.find_in(&layer.values).map(|_| (layer.manifest, layer.field.join(value.clone()))),
        })?;
        let mut finding = made::moved(finding, field);
        if finding.rule == &value_not_text::RULE
            && let Some(fix) = instead_of_quotes(&finding.path)
        {
            finding.fix = fix.into();
        }
        Some((manifest, finding))
    }
}

/// Quotes do not keep a value that goes to Helm's `--set` a string.
fn instead_of_quotes(field: &FieldPath) -> Option<&'static str> {
    match field.keys().collect::<Vec<_>>()[..] {
        ["spec", "source" | "sources", "helm", "parameters", "value"] => {
            Some("Add forceString: true to this parameter.")
        }
        ["spec", "set", _] => Some("Move it to valuesContent, and put it in quotes there."),
        _ => None,
    }
}
