//! Where a stored PV can be used, regardless of what its pod asks for.

use super::constraints::{Constraint, ZONE_LABEL, is_in_labelled_zone, label};
use crate::model::{Node, Volume};
use crate::rules::Budget;

pub fn nodes_of_volume<'n>(volume: &Volume, nodes: impl Iterator<Item = &'n Node>) -> impl Iterator<Item = &'n Node> {
    let constraint = Constraint::of_volume(volume);
    nodes.filter(move |node| constraint.allows(node, Budget::default()) && is_in_labelled_zone(volume, node))
}

pub fn zone_of_node(node: &Node) -> Option<&str> {
    label(&node.metadata.labels, ZONE_LABEL)
}

/// The one zone that the PV is limited to. Drivers have their own zone labels.
pub fn zone_of_volume(volume: &Volume) -> Option<&str> {
    let terms = volume.node_affinity().into_iter().flat_map(|affinity| &affinity.node_selector_terms);
    let zones =
        terms.flat_map(|term| &term.match_expressions).filter(|it| it.key.ends_with("/zone") && it.operator == "In");
    let labelled = label(&volume.metadata.labels, ZONE_LABEL).into_iter().flat_map(|zones| zones.split("__"));
    let mut zones = zones.flat_map(|it| &it.values).map(String::as_str).chain(labelled);
    zones.next().filter(|first| zones.all(|zone| zone == *first))
}
