//! What a HelmRelease's `chartRef` names: an OCIRepository or a HelmChart.

use serde::Deserialize;
use serde_json::Value;

use super::{Meta, VersionRange};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct ChartSource {
    pub metadata: Meta,
    spec: ChartSourceSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ChartSourceSpec {
    url: Option<String>,
    chart: Option<String>,
    version: Value,
    source_ref: Value,
    r#ref: Value,
}

impl ChartSource {
    pub fn of_oci(url: &str, r#ref: &Value) -> Self {
        let spec = ChartSourceSpec { url: Some(url.into()), r#ref: r#ref.clone(), ..ChartSourceSpec::default() };
        Self { spec, ..Self::default() }
    }

    /// A URL or path that ends in the chart's name. It may contain credentials, so it is never shown.
    pub fn address(&self) -> Option<&str> {
        self.spec.url.as_deref().or(self.spec.chart.as_deref())
    }

    /// The version or range of the chart. It is not known for a digest, or for a chart in Git or in a bucket.
    pub fn versions(&self) -> Option<&str> {
        let ChartSourceSpec { version, source_ref, r#ref, .. } = &self.spec;
        let is_packaged = source_ref.is_null() || source_ref["kind"] == "HelmRepository";
        let written =
            [version, &r#ref["semver"], &r#ref["tag"]].into_iter().find(|it| !it.is_null() && *it != "latest");
        match written {
            Some(written) => written.as_str().filter(|_| is_packaged),
            None => (is_packaged && r#ref["digest"].is_null()).then_some(VersionRange::ANY),
        }
    }
}
