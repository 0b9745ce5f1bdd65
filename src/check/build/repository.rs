//! A GitOps repository, as the command line names it, and the clusters that it builds.

use std::str::FromStr;

use super::Build;
use crate::check::source::Source;
use crate::output::Failure;
use crate::prelude::*;

#[derive(Clone, Default)]
pub struct Repository {
    /// By default, the nearest folder above each entry that has `.git`.
    pub root: Option<PathBuf>,
    pub sources: Vec<Checkout>,
    /// Whether kustomize's output is kept for later runs.
    pub caches_builds: bool,
}

/// A source that is not the repository itself.
#[derive(Clone)]
pub struct Checkout {
    /// `NAMESPACE/NAME` for Flux, and a URL for Argo CD.
    pub name: String,
    pub folder: PathBuf,
}

impl FromStr for Checkout {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').filter(|(name, _)| name.contains(['/', ':']));
        let (name, folder) = parts.ok_or("write it as NAMESPACE/NAME=DIR for Flux, or as URL=DIR for Argo CD")?;
        let folder = Source::default().real_folder(Path::new(folder)).map_err(|error| format!("{error:#}"))?;
        Ok(Self { name: name.into(), folder })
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
    /// Whether something that may be an entry was not built.
    pub lacks_entries: bool,
    /// How many of the failures are folders without any Application.
    pub empty_entries: usize,
}

impl Clusters {
    pub fn fail(&mut self, entry: &Path, error: &anyhow::Error) {
        let file = entry.to_string_lossy().into_owned();
        self.failures.push(Failure { file, position: None, cause: format!("{error:#}") });
    }
}

impl Repository {
    /// Groups the entries by their repository's root, each with its path from the root. Any other entry becomes a
    /// failure in `all`.
    pub fn locate<'e>(
        &self,
        source: &Source,
        entries: &'e [PathBuf],
        all: &mut Clusters,
    ) -> BTreeMap<PathBuf, Vec<(&'e Path, String)>> {
        let mut by_root = BTreeMap::<_, Vec<_>>::new();
        for entry in entries {
            match self.root_and_path(source, entry) {
                Ok((root, path)) => by_root.entry(root).or_default().push((&**entry, path)),
                Err(error) => all.fail(entry, &error),
            }
        }
        by_root
    }

    fn root_and_path(&self, source: &Source, entry: &Path) -> anyhow::Result<(PathBuf, String)> {
        let real = source.real(entry)?;
        let nearest = || source.git_root(&real).map(Path::to_owned);
        let root = self.root.as_deref().map(|root| source.real_folder(root)).transpose()?.or_else(nearest);
        let root = root.context("no folder above it has .git; name the repository's root with --root")?;
        let path = real.strip_prefix(&root).ok().and_then(Path::to_str).map(String::from);
        let path = path.with_context(|| format!("it is not inside the root {}", root.display()))?;
        Ok((root, path))
    }
}
