//! `valuesFiles`: Flux merges them in order, and packages the result in place of the chart's `values.yaml`.

use super::package::{self, Chart};
use crate::model::{Values, ValuesOrigin};
use crate::prelude::*;

/// The new defaults for a HelmChart's `spec`, if it has any, or why they are not known.
pub fn defaults(spec: &Value, chart: &Chart) -> Result<Option<Value>, String> {
    let listed = spec["valuesFiles"].as_array().into_iter().flatten();
    let names: Vec<_> = std::iter::once(&spec["valuesFile"]).chain(listed).filter_map(Value::as_str).collect();
    let missing = |name: &str| format!("the values file {} is not in the chart", quoted(name));
    let mut merged = None;
    for name in &names {
        let own = name_in_chart(name, spec).ok_or_else(|| missing(name))?;
        if chart.files.contains_key(&own) {
            let file = package::parsed(&chart.files, &own).map_err(|error| error.to_string())?;
            let values = file.filter(Value::is_object).unwrap_or(json!({}));
            merged.get_or_insert_with(Values::default).add(values, ValuesOrigin::default());
        } else if spec["ignoreMissingValuesFiles"] != true {
            return Err(missing(name));
        }
    }
    match (merged, names.first()) {
        (None, Some(name)) => Err(missing(name)),
        (merged, _) => Ok(merged.map(|values| values.merged.into_owned())),
    }
}

/// Whether the chart is a folder of its source. Paths then start at the source's root, and `version` is ignored.
pub fn is_from_repository_tree(spec: &Value) -> bool {
    [Kind::GitRepository, Kind::Bucket].iter().any(|kind| spec["sourceRef"]["kind"] == kind.name())
}

fn name_in_chart(name: &str, spec: &Value) -> Option<String> {
    fn steps(path: &str) -> Vec<&str> {
        path.split('/').filter(|step| !["", "."].contains(step)).collect()
    }
    let folder = spec["chart"].as_str().filter(|_| is_from_repository_tree(spec)).unwrap_or_default();
    let own = steps(name).strip_prefix(steps(folder).as_slice())?.join("/");
    (!own.contains("../")).then_some(own)
}
