//! What k3s and RKE2 do with a release that has failed.

use crate::model::{K3sChart, Kind};
use crate::view::{Known, Lookup};

/// If k3s or RKE2 may uninstall the release, the object in which `failurePolicy: abort` prevents that.
pub fn where_to_abort(chart: &K3sChart, cluster: &Lookup<'_>) -> Option<&'static str> {
    match cluster.get::<K3sChart>(Kind::HelmChartConfig, &chart.metadata.namespace, &chart.metadata.name) {
        Known::Present(config) => config.reinstalls().then_some("the HelmChartConfig, which overrides the HelmChart"),
        Known::Absent => chart.reinstalls().then_some("the HelmChart"),
        Known::Unknown => Some("the HelmChart, and in its HelmChartConfig if it has one"),
    }
}
