//! The Argo CD build: what the Applications in a repository deploy to each of their clusters.

mod application;
mod chart_source;
mod checkouts;
mod cluster_build;
mod destinations;
mod entries;
mod generators;
mod git_generator;
mod parameters;
mod pattern;
mod sources;
mod templates;
mod traversal;

use self::checkouts::Checkouts;
pub use self::destinations::{CLUSTER_SECRETS, Destinations};
use self::sources::Builder;
use self::traversal::Tree;
use super::helm::Helm;
use super::helm::named::Arguments;
use super::kustomize::Kustomize;
use super::repository::{Clusters, Repository};
use crate::check::source::Exclude;
use crate::prelude::*;

pub struct ArgoCd<'a> {
    pub repository: &'a Repository,
    pub helm: &'a Helm<'a>,
    pub kustomize: Option<&'a Kustomize>,
    pub destinations: &'a Destinations,
    /// For an entry that is a chart.
    pub arguments: &'a Arguments,
    pub exclude: &'a [Exclude],
}

impl ArgoCd<'_> {
    pub fn build(&self, entries: &[PathBuf]) -> anyhow::Result<Clusters> {
        let (source, mut all) = (self.helm.source, Clusters::default());
        for (root, entries) in self.repository.locate(source, entries, &mut all) {
            let checkouts = Checkouts::new(source, &root, &self.repository.sources);
            let (builder, mut trees) = (Builder::new(self.helm, self.kustomize, &checkouts), Vec::new());
            for (entry, path) in entries {
                let starts = entries::starts(&builder, &path, self.arguments, self.exclude, &mut all);
                let has_no_start = starts.as_ref().is_ok_and(Vec::is_empty);
                let starts = starts.inspect(|starts| entries::note_unparsed(source, starts, &mut all));
                match starts.and_then(|starts| traversal::follow(&builder, self.destinations, starts)) {
                    Ok(found) if found.is_empty() => {
                        all.empty_entries += usize::from(has_no_start);
                        all.fail(entry, &anyhow::anyhow!("it has no Application or ApplicationSet"))
                    }
                    Ok(found) => trees.extend(found),
                    Err(error) => all.fail(entry, &error),
                }
            }
            for installation in traversal::installations(trees) {
                all.files.extend(installation.iter().flat_map(Tree::files));
                all.notes.extend(installation.iter().flat_map(|tree| tree.notes.iter().cloned()));
                all.builds.extend(cluster_build::all(source, &installation, self.destinations));
            }
            all.notes.extend(checkouts.unused().map(|url| format!("No Application uses the --source {url}.")));
        }
        if let Some(name) = self.destinations.chosen().filter(|_| all.builds.iter().all(|build| build.is_elsewhere)) {
            ensure!(all.builds.is_empty(), "no Application has the --destination {}", quoted(name));
        }
        Ok(all)
    }
}
