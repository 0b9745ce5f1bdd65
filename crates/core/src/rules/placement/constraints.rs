//! Node selectors, tested against a node or, where no node is known, against each other.

use crate::model::{Class, Expression, HOSTNAME_LABEL, Labels, Node, NodeTerm, Scheduling, Volume};
use crate::rules::Budget;

pub const ZONE_LABEL: &str = "topology.kubernetes.io/zone";
/// Each label with its deprecated name.
const PLACE_LABELS: [[&str; 2]; 2] = [
    [ZONE_LABEL, "failure-domain.beta.kubernetes.io/zone"],
    ["topology.kubernetes.io/region", "failure-domain.beta.kubernetes.io/region"],
];
/// If selectors combine in more ways than this, we assume that they agree.
const MAX_COMBINATIONS: usize = 64;
/// What it costs to copy an expression.
pub(super) const COPY_STEPS: usize = 32;

/// A node must meet all the expressions of one alternative.
#[derive(Clone, Default)]
pub struct Constraint(Vec<Vec<Expression>>);

impl Constraint {
    pub(super) fn of_pod(pod: &Scheduling, budget: Budget<'_>) -> Self {
        let labels: Vec<_> = pod.node_selector.iter().map(|(key, value)| Expression::one_of(key, [value])).collect();
        let with_labels = |term: &NodeTerm| match budget.spend(labels.len() * COPY_STEPS) {
            true => [&labels[..], &term.match_expressions].concat(),
            false => Vec::new(),
        };
        Self(match pod.node_affinity() {
            Some(affinity) => affinity.node_selector_terms.iter().map(with_labels).collect(),
            None => vec![labels],
        })
    }

    /// The scheduler ignores `matchFields` on a PV.
    pub(super) fn of_volume(volume: &Volume) -> Self {
        let terms = volume.node_affinity().into_iter().flat_map(|affinity| &affinity.node_selector_terms);
        Self(terms.map(|term| term.match_expressions.clone()).collect()).translated(volume.csi_driver().is_none())
    }

    pub(super) fn of_class(class: &Class) -> Self {
        let terms = class.allowed_topologies.iter().map(|topology| {
            topology.match_label_expressions.iter().map(|label| Expression::one_of(&label.key, &label.values)).collect()
        });
        Self(terms.collect()).translated(class.provisioner.starts_with("kubernetes.io/"))
    }

    /// CSI migration renames the deprecated labels of an in-tree plugin to the current names.
    fn translated(mut self, is_in_tree: bool) -> Self {
        for expression in self.0.iter_mut().flatten().filter(|_| is_in_tree) {
            if let Some([present, _]) = PLACE_LABELS.iter().find(|[_, old]| *old == expression.key) {
                expression.key = (*present).into();
            }
        }
        self
    }

    pub(super) fn any_of(constraints: impl Iterator<Item = Self>) -> Self {
        Self(constraints.flat_map(|Self(terms)| if terms.is_empty() { vec![Vec::new()] } else { terms }).collect())
    }

    pub(super) fn allows(&self, node: &Node, budget: Budget<'_>) -> bool {
        let meets = |one: &Expression| budget.spend(one.steps()) && one.accepts(label(&node.metadata.labels, &one.key));
        budget.spend(1) && (self.0.is_empty() || self.0.iter().any(|term| term.iter().all(meets)))
    }

    /// Whether each alternative names one host.
    pub(super) fn is_one_host(&self) -> bool {
        self.only_host().is_some()
    }

    pub(super) fn only_host(&self) -> Option<&str> {
        let names_one = |one: &&Expression| one.key == HOSTNAME_LABEL && one.operator == "In" && one.values.len() == 1;
        let [only] = &self.0[..] else { return None };
        only.iter().find(names_one)?.values.first().map(String::as_str)
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flatten().flat_map(|one| one.values.iter().chain([&one.key])).map(String::as_str)
    }

    /// The first label and its allowed values, for a message.
    pub fn first_label(&self) -> Option<(&str, impl Iterator<Item = &str>)> {
        let listing = || self.0.iter().flatten().filter(|expression| expression.operator == "In");
        let key = &listing().next()?.key;
        Some((key, listing().filter(move |other| other.key == *key).flat_map(|one| &one.values).map(String::as_str)))
    }
}

/// A node's label. The deprecated zone or region label also counts as the current label.
pub(super) fn label<'n>(labels: &'n Labels, key: &str) -> Option<&'n str> {
    let twin = || labels.get(PLACE_LABELS.iter().find(|[present, _]| *present == key)?[1]);
    labels.get(key).or_else(twin).map(String::as_str)
}

/// The scheduler also limits a PV to the zones and regions in its labels, if the node has a zone or region label.
pub(super) fn is_in_labelled_zone(volume: &Volume, node: &Node) -> bool {
    let has = |key| label(&node.metadata.labels, key);
    PLACE_LABELS.iter().all(|[key, _]| has(key).is_none())
        || PLACE_LABELS.iter().all(|[key, _]| {
            label(&volume.metadata.labels, key).is_none_or(|places| places.split("__").any(|one| Some(one) == has(key)))
        })
}

/// A label on which the constraints disagree, so that no node could ever meet them all.
pub fn contradiction<'c>(constraints: impl IntoIterator<Item = &'c Constraint>, budget: Budget<'_>) -> Option<&'c str> {
    let (mut combinations, mut key) = (vec![Vec::<&Expression>::new()], None);
    for Constraint(terms) in constraints.into_iter().filter(|constraint| !constraint.0.is_empty() && budget.spend(1)) {
        if combinations.len() * terms.len() > MAX_COMBINATIONS || terms.iter().any(|term| term.len() > MAX_COMBINATIONS)
        {
            return None;
        }
        let joined = |before: &Vec<&'c Expression>| {
            terms.iter().map(|term| before.iter().copied().chain(term).collect()).collect::<Vec<Vec<_>>>()
        };
        combinations = combinations.iter().flat_map(joined).collect();
        combinations.retain(|all| impossible_label(all, budget).inspect(|found| key = Some(*found)).is_none());
    }
    key.filter(|_| combinations.is_empty())
}

fn impossible_label<'c>(all: &[&'c Expression], budget: Budget<'_>) -> Option<&'c str> {
    let steps = all.iter().map(|expression| expression.steps()).sum();
    let suits_all = |key: &str, value: &str| {
        !budget.spend(steps) || all.iter().all(|other| other.key != key || other.accepts(Some(value)))
    };
    let mut listing = all.iter().filter(|expression| expression.operator == "In");
    listing.find(|one| !one.values.iter().any(|value| suits_all(&one.key, value))).map(|one| one.key.as_str())
}
