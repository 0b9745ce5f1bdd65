//! What may be printed of what a chart renders from a release's values.

use super::package::Chart;
use crate::model::Values;
use crate::prelude::*;
use crate::rules::disclosure::{self, PublicText};

/// The chart's own text, the release's names, and the keys and storage settings that come from no Secret.
pub fn of(chart: &Chart, release: &Release, values: &Values<'_>) -> PublicText {
    let mut public = PublicText::default();
    chart.family().into_iter().flat_map(|chart| chart.files.values()).for_each(|text| public.allow(text));
    public.allow(&release.release_name());
    public.allow(release.target_namespace());
    release.spec.values_from.iter().for_each(|source| public.allow(&source.target_path));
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
        _ if disclosure::is_storage_setting(at) => json::texts(value).for_each(|text| public.allow(&text)),
        _ => {}
    }
}
