//! What applies a build's objects, and how much of it was built.

use crate::model::Applier;
use crate::prelude::*;

/// A Kustomization, an Application, an ApplicationSet or a Helm release.
#[derive(Clone)]
pub struct Unit {
    pub applier: Arc<Applier>,
    pub parent: Parent,
    pub gap: Option<Gap>,
}

/// What applies a unit.
#[derive(Clone, PartialEq)]
pub enum Parent {
    Unit(ObjectRef),
    /// Somebody applies this entry of a [`ClusterName`] by hand.
    Entry(String),
}

#[derive(Clone, PartialEq)]
pub struct Gap {
    /// In a note, the reason follows the word "as".
    pub reason: String,
    /// Whether nothing is known about the unit's objects. If false, the unit may have more objects than we know.
    pub is_total: bool,
    /// Whether it is a chart that was not rendered.
    pub is_chart: bool,
}

pub const OTHER_REPOSITORY: &str = "its source is not this repository; give a checkout with --source";

/// Identifies a cluster, so that the builds of two revisions can be paired.
#[derive(Clone, Default)]
pub struct ClusterName {
    /// The files or folders that it starts from.
    pub entries: BTreeSet<String>,
    /// Argo CD's name for it.
    pub destination: String,
}

impl Gap {
    pub fn total(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), is_total: true, is_chart: false }
    }

    pub fn partial(reason: String) -> Self {
        Self { reason, is_total: false, is_chart: false }
    }

    /// It is total if the unit has nothing but the chart.
    pub fn of_chart(is_total: bool) -> Self {
        Self { reason: "its chart was not rendered".into(), is_total, is_chart: true }
    }
}

impl ClusterName {
    pub fn of(entries: impl IntoIterator<Item = String>) -> Self {
        Self { entries: entries.into_iter().collect(), destination: String::new() }
    }
}

impl std::fmt::Display for ClusterName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let entry = self.entries.first().map_or("", String::as_str);
        match self.destination.as_str() {
            "" => f.write_str(entry),
            name if self.entries.len() > 1 => f.write_str(name),
            name => write!(f, "{name} of {entry}"),
        }
    }
}
