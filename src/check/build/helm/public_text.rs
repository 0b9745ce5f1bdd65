//! What may be printed of what a chart renders from a release's values.

use crate::model::{Install, Values};
use crate::prelude::*;
use crate::rules::disclosure::{self, PublicText};

/// The values that set the names of objects and the number of pods.
const NAMES: [&str; 5] = ["nameOverride", "fullnameOverride", "namespaceOverride", "replicas", "replicaCount"];

/// The chart's own text, the release's names, and the keys and storage settings that come from no Secret.
pub fn of(of_chart: &Arc<PublicText>, install: &Install<'_>) -> PublicText {
    let (mut public, values) = (PublicText::extending(of_chart), &install.values);
    public.allow(&install.name);
    public.allow(&install.namespace);
    for layer in &values.layers {
        if layer.origin.is_secret {
            json::texts(&layer.values).for_each(|text| public.forbid(&text));
        } else {
            layer.target.keys().for_each(|key| public.allow(key));
            allow_settings(&layer.values, &mut layer.target.clone(), &mut public);
        }
    }
    public
}

/// A path in the values, without the keys that only a Secret has.
pub fn shown_path(path: &FieldPath, values: &Values<'_>, public: &PublicText) -> FieldPath {
    let is_open = values.layers.iter().any(|layer| !layer.origin.is_secret && layer.has(path));
    if is_open { path.clone() } else { public.shown_path(path) }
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
        _ if disclosure::is_storage_setting(at) || at.keys().next_back().is_some_and(|key| NAMES.contains(&key)) => {
            json::texts(value).for_each(|text| public.allow(&text))
        }
        _ => {}
    }
}
