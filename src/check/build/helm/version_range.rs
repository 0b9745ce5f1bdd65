//! Whether the chart is a version that the release would install.

use serde_json::Value;

use super::package::Chart;
use super::values_files::is_from_repository_tree;
use crate::model::{VersionRange, chart_version};

/// The range in a HelmChart's `spec` and the chart's version, if that is outside it.
pub fn mismatch(spec: &Value, chart: &Chart) -> Option<(String, String)> {
    let range =
        spec["version"].as_str().filter(|range| *range != VersionRange::ANY && !is_from_repository_tree(spec))?;
    let version = chart.metadata["version"].as_str()?;
    (!VersionRange::parse(range)?.allows(&chart_version(version)?)).then(|| (range.to_owned(), version.to_owned()))
}
