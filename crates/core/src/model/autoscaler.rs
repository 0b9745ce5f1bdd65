//! HorizontalPodAutoscaler. The fields that we read are the same in every version.

use serde::Deserialize;
use serde_json::Value;

use super::{Meta, Workload};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Autoscaler {
    pub metadata: Meta,
    spec: AutoscalerSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct AutoscalerSpec {
    scale_target_ref: Target,
    /// A JSON value, because a file may have a variable here.
    min_replicas: Value,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Target {
    kind: String,
    name: String,
}

impl Autoscaler {
    pub fn target_name(&self) -> &str {
        &self.spec.scale_target_ref.name
    }

    /// Its `minReplicas`, if that is set and it scales this workload of its namespace.
    pub fn minimum_for(&self, workload: &Workload) -> Option<usize> {
        let Target { kind, name } = &self.spec.scale_target_ref;
        let minimum = usize::try_from(self.spec.min_replicas.as_u64()?).ok()?;
        (kind == workload.kind.name() && *name == workload.metadata.name).then_some(minimum)
    }
}
