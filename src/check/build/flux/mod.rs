//! The Flux build: a repository, as Flux would apply it to each of its clusters.

mod artifact;
mod bootstrap;
mod build_faults;
mod cluster_build;
mod clusters;
mod document;
mod envsubst;
mod exclusions;
mod generators;
mod kustomize;
mod kustomize_error;
mod ordering;
mod overlay;
mod secret_copies;
mod sources;
mod sparse_checkout;
mod staged;
mod staging;
mod subject;
mod survey;
mod targets;
mod trace;
mod transformers;
mod traversal;
mod tree;
mod unbuilt;
mod variable_faults;

use std::ffi::OsStr;
use std::str::FromStr;

use self::kustomize::Kustomize;
use self::sources::Sources;
use self::traversal::Traversal;
use self::tree::{Tree, Unit};
use super::Build;
use crate::catalogue::Catalogue;
use crate::check::source::Source;
use crate::output::Failure;
use crate::prelude::*;

#[derive(Default)]
pub struct Repository {
    /// By default, the nearest folder above each entry that has `.git`.
    pub root: Option<PathBuf>,
    pub sources: Vec<Checkout>,
}

/// A Flux source that is not the repository itself: `NAMESPACE/NAME=FOLDER`.
#[derive(Clone)]
pub struct Checkout {
    namespace: String,
    name: String,
    folder: PathBuf,
}

impl FromStr for Checkout {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').and_then(|(source, folder)| Some((source.split_once('/')?, folder)));
        let ((namespace, name), folder) = parts.ok_or("write it as NAMESPACE/NAME=DIR")?;
        let folder = Source::default().real_folder(Path::new(folder)).map_err(|error| format!("{error:#}"))?;
        Ok(Self { namespace: namespace.into(), name: name.into(), folder })
    }
}

#[derive(Default)]
pub struct Clusters {
    pub builds: Vec<Build>,
    /// All that the builds have read.
    pub files: HashSet<PathBuf>,
    /// The entries that could not be built. A bad one does not stop the others.
    pub failures: Vec<Failure>,
    pub notes: Vec<String>,
}

impl Repository {
    /// `search_path` is a `PATH` with kustomize.
    pub fn build(
        &self,
        source: &Source,
        entries: &[PathBuf],
        search_path: &OsStr,
        catalogue: &Catalogue,
    ) -> anyhow::Result<Clusters> {
        let (kustomize, mut by_root) = (Kustomize::find(source, search_path)?, BTreeMap::<_, Vec<_>>::new());
        let (mut all, mut used) = (Clusters::default(), HashSet::new());
        let failure = |entry: &Path, error: anyhow::Error| Failure {
            file: entry.to_string_lossy().into_owned(),
            position: None,
            cause: format!("{error:#}"),
        };
        for entry in entries {
            match self.locate(source, entry) {
                Ok((root, path)) => by_root.entry(root).or_default().push((entry, path)),
                Err(error) => all.failures.push(failure(entry, error)),
            }
        }
        for (root, entries) in by_root {
            let checkouts = self.sources.iter().map(|it| (&*it.namespace, &*it.name, &*it.folder));
            let sources = Sources::new(source, &root, checkouts);
            let (mut traversal, mut trees) = (Traversal::new(&sources, &kustomize), Vec::new());
            for (entry, path) in entries {
                let is_empty =
                    |tree: &Tree| tree.documents().next().is_none() && !tree.units.iter().any(Unit::is_incomplete);
                match traversal.follow(&[path]) {
                    Ok(tree) if is_empty(&tree) => {
                        all.failures.push(failure(entry, anyhow::anyhow!("there is no Kubernetes object to check")))
                    }
                    Ok(tree) => trees.push(tree),
                    Err(error) => all.failures.push(failure(entry, error)),
                }
            }
            for tree in clusters::of(trees, &mut traversal, &mut all.notes)? {
                let inputs = tree.units.iter().filter_map(Unit::build).map(|build| &build.inputs);
                all.files.extend(inputs.flat_map(|inputs| inputs.files.iter().chain(&inputs.editors)).cloned());
                let named = tree.units.iter().filter_map(|unit| unit.source.clone());
                used.extend(
                    named.chain(tree.documents().flat_map(sources::included_by)).map(|id| (id.namespace, id.name)),
                );
                all.builds.push(cluster_build::of(tree, &root, &sources, catalogue));
            }
        }
        let unused = self.sources.iter().filter(|it| !used.contains(&(it.namespace.clone(), it.name.clone())));
        let unused = unused.map(|it| text::qualified(&it.namespace, &it.name));
        all.notes.extend(unused.map(|name| format!("No Kustomization uses the --source {name}.")));
        Ok(all)
    }

    /// The root of an entry's repository, and the entry's path from there.
    fn locate(&self, source: &Source, entry: &Path) -> anyhow::Result<(PathBuf, String)> {
        let real = source.real(entry)?;
        ensure!(source.is_folder(&real), "it is not a folder");
        let nearest = || source.git_root(&real).map(Path::to_owned);
        let root = self.root.as_deref().map(|root| source.real_folder(root)).transpose()?.or_else(nearest);
        let root = root.context("no folder above it has .git; name the repository's with --root")?;
        let path = real.strip_prefix(&root).ok().and_then(Path::to_str).map(String::from);
        let path = path.with_context(|| format!("it is not inside the root {}", root.display()))?;
        Ok((root, path))
    }
}
