//! The second stage: from files to the objects that would be applied. `plain` takes the files as they are, and `flux`
//! builds them as Flux does. `helm` then adds what charts render, to either.

mod evidence;
mod external;
pub mod flux;
pub mod helm;
pub mod plain;

pub use self::evidence::Evidence;
use super::objects::{BuiltBy, Objects};
use crate::model::Meta;
use crate::prelude::*;

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// What one cluster is given.
#[derive(Default)]
pub struct Build {
    pub objects: Objects,
    /// What the build itself has shown to be wrong.
    pub findings: Vec<BuildFinding>,
    /// What was not built, and why.
    pub notes: Vec<String>,
    /// The folder in which the input's own charts are looked for.
    pub root: Option<PathBuf>,
    /// Only where a whole repository was built: what shows that something is missing from it.
    pub evidence: Option<Evidence>,
    pub tracer: Option<Box<dyn Tracer>>,
}

pub struct BuildFinding {
    /// With its subject and location.
    pub finding: Finding,
    /// The objects whose annotations can exempt it.
    pub exempting: Vec<Meta>,
}

/// Leads from an object that a program has built back to the user's files.
pub trait Tracer {
    /// The finding with the line to edit. `None` if what the build left out may change the object.
    fn trace(&self, object: &BuiltBy, finding: Finding) -> Option<Finding>;
}
