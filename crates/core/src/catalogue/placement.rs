//! Where a driver's volumes can be used.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::predicate::{Inputs, Pattern, Predicate};
use crate::model::Labels;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Placement {
    /// What its CSIDriver object says as shipped. The cluster's own object wins.
    pub attaches: Option<bool>,
    /// A volume can be used only in the zone or on the node where it was created.
    pub within: Option<Reach>,
    /// If a class meets these conditions, its volumes can be used more widely.
    unless: Vec<Predicate>,
    /// The values of a node's zone label that the driver treats as a zone. Left out: all.
    zones: Option<Pattern>,
    pub nodes: Vec<UnfitNodes>,
    /// What a pod must carry to mount a volume.
    pub pod_annotations: BTreeMap<String, String>,
    /// A volume that meets any of these is mounted without them.
    pub(super) pod_annotations_unless: Vec<Predicate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    Zone,
    Node,
}

/// Nodes that cannot use the volumes.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct UnfitNodes {
    pub label: String,
    matches: Pattern,
    #[serde(default)]
    when: Vec<Predicate>,
    pub problem: String,
    pub fix: String,
}

impl Placement {
    /// `inputs` is `None` where the class is not known, and then nothing is said that depends on it.
    pub fn reach(&self, inputs: Option<&Inputs<'_>>) -> Option<Reach> {
        self.within
            .filter(|_| inputs.map_or(self.unless.is_empty(), |inputs| Predicate::none_is_met(&self.unless, inputs)))
    }

    pub fn is_zone(&self, label_value: &str) -> bool {
        self.zones.as_ref().is_none_or(|zones| zones.0.is_match(label_value))
    }

    pub fn needs_pod_annotations(&self, volume: &Inputs<'_>) -> bool {
        Predicate::none_is_met(&self.pod_annotations_unless, volume)
    }

    pub fn unfit_nodes(&self, inputs: Option<&Inputs<'_>>) -> Vec<&UnfitNodes> {
        let is_met = |condition: &Predicate| inputs.and_then(|inputs| condition.is_met(inputs)) == Some(true);
        self.nodes.iter().filter(|unfit| unfit.when.iter().all(is_met)).collect()
    }

    pub(super) fn conditions(&self) -> impl Iterator<Item = &Predicate> {
        self.unless.iter().chain(self.nodes.iter().flat_map(|unfit| &unfit.when))
    }
}

impl UnfitNodes {
    pub fn includes(&self, node_labels: &Labels) -> bool {
        node_labels.get(&self.label).is_some_and(|value| self.matches.0.is_match(value))
    }
}
