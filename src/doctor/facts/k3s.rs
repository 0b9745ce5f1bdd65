//! Why a k3s HelmChart fails, from its own status and from that of the Job that runs Helm for it.

use std::collections::HashMap;

use serde::Deserialize;

use super::status::{TimedCondition, condition};
use crate::model::{Kind, Meta, ObjectRef};

/// On the Job and its pod.
const CHART_LABEL: &str = "helmcharts.helm.cattle.io/chart";
/// One or two restarts are usual while a chart waits for the CRDs of another chart.
const RESTARTS: u32 = 3;

#[derive(Default)]
pub struct K3sCharts(HashMap<ObjectRef, K3sState>);

#[derive(Default)]
pub struct K3sState {
    /// The message of the condition Failed, on the chart or its Job.
    pub failure: Option<String>,
    /// The restarts of a pod that keeps failing. The Job allows a thousand, so the Job itself fails only after days.
    pub restarts: Option<u32>,
}

/// The fields of all three kinds.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Stored {
    metadata: Meta,
    status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    conditions: Vec<TimedCondition>,
    phase: String,
    container_statuses: Vec<Container>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Container {
    restart_count: u32,
}

impl K3sCharts {
    /// Skips everything except a HelmChart, its Job and that Job's pod. Returns whether the object could be decoded.
    pub fn add(&mut self, kind: Kind, json: &str) -> bool {
        let is_chart = kind == Kind::K3sHelmChart;
        if !(is_chart || (matches!(kind, Kind::Job | Kind::Pod) && json.contains(CHART_LABEL))) {
            return true;
        }
        let Ok(Stored { metadata, status }) = serde_json::from_str(json) else { return false };
        let Some(name) = (if is_chart { Some(&*metadata.name) } else { metadata.label(CHART_LABEL) }) else {
            return true;
        };
        let state = self.0.entry(ObjectRef::new(Kind::K3sHelmChart, &metadata.namespace, name)).or_default();
        if let Some(failed) = condition(&status.conditions, "Failed").filter(|failed| failed.is_true())
            && (is_chart || state.failure.is_none())
        {
            state.failure = Some(failed.message.clone());
        }
        let restarts = status.container_statuses.iter().map(|container| container.restart_count).max();
        state.restarts = state.restarts.max(restarts.filter(|count| *count >= RESTARTS && status.phase == "Running"));
        true
    }

    pub fn get(&self, id: &ObjectRef) -> Option<&K3sState> {
        self.0.get(id)
    }
}
