//! The second stage: from files to the objects that would be applied. `plain` takes the files as they are. `overlay`
//! builds one kustomization. `flux` and `argocd` build a repository as Flux and Argo CD do. `helm` adds what charts
//! render.

pub mod argocd;
mod assembly;
mod evidence;
pub mod external;
pub mod flux;
pub mod helm;
pub mod kustomize;
mod memo;
pub mod overlay;
pub mod plain;
pub mod repository;
mod trace;
pub mod unit;

pub use self::evidence::Evidence;
use self::unit::{ClusterName, Gap, Unit};
use super::objects::{BuiltBy, Objects};
use crate::model::Meta;
use crate::prelude::*;

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// What is applied to one cluster.
#[derive(Default)]
pub struct Build {
    pub objects: Objects,
    /// What the build itself has shown to be wrong.
    pub findings: Vec<BuildFinding>,
    /// What was not built, and why.
    pub notes: Vec<String>,
    /// The folder in which the input's own charts are looked for.
    pub root: Option<PathBuf>,
    /// The evidence that something is missing from the repository. Only set if a whole repository was built.
    pub evidence: Option<Evidence>,
    /// Whether it is for a different cluster from the one that `--cluster` or `--stored` describes.
    pub is_elsewhere: bool,
    pub tracer: Option<Box<dyn Tracer>>,
    /// Whether it has kustomizations that were read, and not built.
    pub has_kustomizations: bool,
    pub cluster: ClusterName,
    /// The units that the build has followed. The other units are among the objects.
    pub units: Arc<[Unit]>,
    /// For the objects that no unit applies.
    pub gap: Option<Gap>,
}

pub struct BuildFinding {
    /// With its subject and location.
    pub finding: Finding,
    /// The objects whose annotations can exempt it.
    pub exempting: Vec<Meta>,
}

/// Traces an object that a program has built back to the user's files.
pub trait Tracer {
    /// The finding with the line to edit. `None` if what the build left out may change the object.
    fn trace(&self, object: &BuiltBy, finding: Finding) -> Option<Finding>;
}
