//! What `check` is asked to do.

use super::build::helm::named::Arguments as HelmArguments;
use super::build::repository::Repository;
use super::source::{Exclude, Source};
use crate::cluster::Connection;
use crate::model::Version;
use crate::prelude::*;

#[derive(Clone, Default)]
pub struct Options {
    pub source: Source,
    pub paths: Vec<PathBuf>,
    pub exclude: Vec<Exclude>,
    /// For the objects that have no namespace.
    pub namespace: Option<String>,
    /// The live cluster to check the input against.
    pub cluster: Option<Connection>,
    /// The files to check the input against, in place of a live cluster.
    pub stored: Vec<PathBuf>,
    pub whole_cluster: bool,
    pub mode: Mode,
    pub repository: Repository,
    /// The charts of the input's releases, or with [`Mode::Chart`] the one to render.
    pub charts: Vec<PathBuf>,
    pub helm: HelmArguments,
    /// Whether charts may be fetched.
    pub pull: bool,
    pub version: Option<Version>,
}

/// How the input is built.
#[derive(Clone, Default, PartialEq)]
pub enum Mode {
    #[default]
    Plain,
    /// A chart is rendered, and is checked together with the paths.
    Chart,
    /// kustomize builds each of these folders. Each is checked as a separate cluster, together with the paths.
    Overlays(Vec<PathBuf>),
    /// Each path is the entry folder of a Flux cluster.
    Flux,
    /// Each path has Applications. The value is the cluster that `--destination` names.
    ArgoCd(Option<String>),
}
