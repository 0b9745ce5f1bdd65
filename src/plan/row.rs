//! What a change does to one PVC.

use crate::prelude::*;
use crate::rules::Location;

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    Delete,
    Move,
    Abandon,
    Refuse,
    Grow,
    Create,
}

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    Fails,
    /// The author most likely intends this, as when a whole app is removed. It fails with `--strict`.
    Warns,
    Accepted,
    Passes,
}

#[derive(Debug)]
pub struct Row {
    pub claim: ObjectRef,
    pub outcome: Outcome,
    pub verdict: Verdict,
    pub size: String,
    /// The object that causes the outcome.
    pub by: Option<String>,
    pub protected_by: Option<&'static str>,
    /// What happens, and why.
    pub message: String,
    /// The safe way to make the change.
    pub fix: Option<String>,
    pub spot: Option<Spot>,
    pub location: Option<Location>,
    /// The row's clusters, if the plan has more than one cluster.
    pub clusters: Vec<String>,
}

/// A field of one of a build's manifests.
#[derive(Clone, Debug)]
pub struct Spot {
    pub is_before: bool,
    pub manifest: usize,
    pub field: FieldPath,
}

impl Outcome {
    pub const ALL: [Self; 6] = [Self::Delete, Self::Move, Self::Abandon, Self::Refuse, Self::Grow, Self::Create];

    pub fn name(self) -> &'static str {
        ["delete", "move", "abandon", "refuse", "grow", "create"][self as usize]
    }

    /// As in "2 deleted".
    pub fn participle(self) -> &'static str {
        ["deleted", "moved", "abandoned", "refused", "grown", "created"][self as usize]
    }
}

impl Row {
    pub fn new(claim: &Claim, outcome: Outcome, verdict: Verdict, message: String) -> Self {
        let (id, size) = (ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata), claim.size().to_string());
        let (by, protected_by, fix, spot, location, clusters) = Default::default();
        Self { claim: id, outcome, verdict, size, by, protected_by, message, fix, spot, location, clusters }
    }

    /// As `--accept` takes it.
    pub fn name(&self) -> String {
        let ObjectRef { namespace, name, .. } = &self.claim;
        if namespace.is_empty() { name.clone() } else { format!("{namespace}/{name}") }
    }

    /// Whether its location is in the files as they were before the change.
    pub fn is_located_before(&self) -> bool {
        self.spot.as_ref().is_some_and(|spot| spot.is_before)
    }
}
