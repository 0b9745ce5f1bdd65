//! Facts about all of a cluster's Nodes, computed once so that we need not scan the Nodes for each workload.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::constraints::label;
use crate::model::Object;

/// A workload can name any label, so the number that we remember is limited.
const MAX_LABELS: usize = 16;

/// The Nodes that have each value of one label.
pub type NodesByValue = HashMap<String, Vec<Object>>;

#[derive(Default)]
pub struct NodeCensus(Mutex<HashMap<String, Arc<NodesByValue>>>);

impl NodeCensus {
    /// The `nodes` must be the same in every call.
    pub fn by_label(&self, key: &str, nodes: &[Object]) -> Arc<NodesByValue> {
        let group = || {
            let mut groups = NodesByValue::new();
            for (value, node) in nodes.iter().filter_map(|node| Some((label(&node.meta().labels, key)?, node))) {
                groups.entry(value.to_owned()).or_insert_with(|| Vec::with_capacity(1)).push(node.clone());
            }
            Arc::new(groups)
        };
        let mut labels = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        labels.get(key).cloned().unwrap_or_else(|| {
            let groups = group();
            if labels.len() < MAX_LABELS {
                labels.insert(key.to_owned(), Arc::clone(&groups));
            }
            groups
        })
    }
}
