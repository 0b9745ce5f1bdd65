//! Facts about all of a cluster's Nodes, computed once so that we need not scan the Nodes for each workload.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use crate::model::{Node, Object};

#[derive(Default)]
pub struct NodeCensus {
    /// For each label that was asked about, the position of one node with each of its values.
    samples: Mutex<HashMap<String, Vec<usize>>>,
}

impl NodeCensus {
    /// Tests one node for each value of this label. The `nodes` must be the same in every call.
    pub fn any(&self, label: &str, nodes: &[Object], test: impl Fn(&Node) -> bool) -> bool {
        let mut samples = self.samples.lock().unwrap_or_else(PoisonError::into_inner);
        let positions = samples.entry(label.to_owned()).or_insert_with(|| {
            let mut seen = HashSet::new();
            let values = nodes.iter().map(|node| node.meta().label(label)).enumerate();
            values.filter(|(_, value)| value.is_some() && seen.insert(*value)).map(|(position, _)| position).collect()
        });
        positions.iter().filter_map(|position| nodes.get(*position)?.as_a()).any(test)
    }
}
