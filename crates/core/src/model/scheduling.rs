//! What a pod template says about the nodes that its pods may run on.

use serde::Deserialize;

use super::{Labels, NodeSelector, Selector, Taint};

pub const HOSTNAME_LABEL: &str = "kubernetes.io/hostname";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scheduling {
    pub node_name: String,
    pub node_selector: Labels,
    pub affinity: Option<Box<Affinity>>,
    pub tolerations: Vec<Toleration>,
    pub spread: Vec<Spread>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Affinity {
    node_affinity: NodeAffinity,
    pod_affinity: PodAffinity,
    pod_anti_affinity: PodAffinity,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct NodeAffinity {
    #[serde(rename = "requiredDuringSchedulingIgnoredDuringExecution")]
    required: Option<NodeSelector>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct PodAffinity {
    #[serde(rename = "requiredDuringSchedulingIgnoredDuringExecution")]
    required: Vec<PodTerm>,
    #[serde(rename = "preferredDuringSchedulingIgnoredDuringExecution")]
    preferred: Vec<WeightedTerm>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WeightedTerm {
    pod_affinity_term: PodTerm,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PodTerm {
    pub topology_key: String,
    label_selector: Option<Selector>,
    /// With `pod-template-hash`, the term leaves out the pods of other revisions.
    pub match_label_keys: Vec<String>,
}

/// An entry of `topologySpreadConstraints`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spread {
    #[serde(flatten)]
    pub term: PodTerm,
    pub max_skew: i64,
    pub when_unsatisfiable: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Toleration {
    key: String,
    operator: String,
    value: String,
    effect: String,
}

impl Scheduling {
    pub fn node_affinity(&self) -> Option<&NodeSelector> {
        self.affinity.as_ref()?.node_affinity.required.as_ref()
    }

    /// Required `podAntiAffinity`.
    pub fn avoids(&self) -> &[PodTerm] {
        self.affinity.as_ref().map_or(&[], |affinity| &affinity.pod_anti_affinity.required)
    }

    /// Required `podAffinity`.
    pub fn joins(&self) -> &[PodTerm] {
        self.affinity.as_ref().map_or(&[], |affinity| &affinity.pod_affinity.required)
    }

    /// Whether `podAffinity`, required or preferred, draws the pod to the node of another.
    pub fn follows_a_pod(&self) -> bool {
        let preferred = self.affinity.iter().flat_map(|affinity| &affinity.pod_affinity.preferred);
        let mut terms = self.joins().iter().chain(preferred.map(|weighted| &weighted.pod_affinity_term));
        terms.any(|term| term.topology_key == HOSTNAME_LABEL)
    }

    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.tolerations.iter().any(|toleration| {
            (toleration.effect.is_empty() || toleration.effect == taint.effect)
                && (toleration.key.is_empty() || toleration.key == taint.key)
                // We assume that operators that compare numbers match.
                && (!matches!(&*toleration.operator, "" | "Equal") || toleration.value == taint.value)
        })
    }
}

impl PodTerm {
    pub fn selects(&self, pod_labels: &Labels) -> bool {
        self.label_selector.as_ref().is_some_and(|selector| selector.matches(pod_labels))
    }
}
