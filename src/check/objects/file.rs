//! A text that objects were read from, and where it came from.

use super::installs::Declared;
use super::manifest::FileUse;
use crate::model::Applier;
use crate::prelude::*;
use crate::rules::disclosure::PublicText;

#[derive(Clone)]
pub struct InputFile {
    pub name: String,
    pub text: String,
    pub folder: PathBuf,
    /// The file that `--fix` may write, without symbolic links.
    pub editable: Option<PathBuf>,
    pub file_use: FileUse,
    /// It was found beside a kustomization that leaves it out, so it is probably never applied.
    pub is_unlisted: bool,
    /// It was built without a plugin that it needs, so its findings are only warnings.
    pub may_differ: bool,
    pub origin: FileOrigin,
    /// What applies its objects, where the build knows that.
    pub applier: Option<Arc<Applier>>,
}

#[derive(Clone)]
pub enum FileOrigin {
    /// A file that the command line or a kustomization names.
    Named,
    /// A file in a folder, which may be anything.
    Found,
    /// Another program's output, which is empty when that program has failed.
    Piped,
    /// One object, as kustomize has built it.
    Built(BuiltBy),
    Rendered(Rendering),
}

#[derive(Clone)]
pub struct BuiltBy {
    /// What applies the object.
    pub unit: ObjectRef,
    /// The object's index among the objects of `unit`.
    pub position: usize,
}

#[derive(Clone)]
pub struct Rendering {
    pub install: Arc<Declared>,
    pub public: Arc<PublicText>,
    /// The folder of a chart whose templates the user can edit.
    pub chart: Option<PathBuf>,
    /// The kustomizations and patches that change the chart's output, highest priority first.
    pub editors: Vec<PathBuf>,
}

impl InputFile {
    pub fn new(name: &str, text: String, origin: FileOrigin) -> Self {
        let file_use = if matches!(origin, FileOrigin::Built(_)) { FileUse::Resource } else { FileUse::Unknown };
        let (folder, editable, applier) = Default::default();
        Self {
            name: name.into(),
            text,
            folder,
            editable,
            file_use,
            is_unlisted: false,
            may_differ: false,
            origin,
            applier,
        }
    }

    /// Whether a person wrote it, so that a kustomization may still change its objects.
    pub fn is_written(&self) -> bool {
        !matches!(self.origin, FileOrigin::Built(_) | FileOrigin::Rendered(_))
    }
}
