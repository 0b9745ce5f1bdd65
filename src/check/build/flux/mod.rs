//! The Flux build: a repository, as Flux would apply it to each of its clusters.

mod bootstrap;
mod build_faults;
mod cluster_build;
mod clusters;
mod document;
mod envsubst;
mod focus;
mod generators;
mod ordering;
mod sketch;
mod sources;
mod sparse_checkout;
mod subject;
mod survey;
mod trace;
mod traversal;
mod tree;
mod unbuilt;
mod variable_faults;

use std::ffi::OsStr;

use self::document::Document;
pub use self::focus::Focus;
use self::sources::Sources;
use self::traversal::Traversal;
use self::tree::{Tree, Unit};
use super::kustomize::Kustomize;
use super::repository::{Clusters, Repository};
use crate::catalogue::Catalogue;
use crate::check::source::Source;
use crate::prelude::*;

pub const NO_KUSTOMIZE: &str = "--flux builds with kustomize or kubectl, and neither is on PATH";

/// Each entry is a cluster's first folder. `search_path` is a `PATH` with kustomize.
pub fn build(
    repository: &Repository,
    source: &Source,
    entries: &[PathBuf],
    search_path: &OsStr,
    catalogue: &Catalogue,
) -> anyhow::Result<Clusters> {
    let kustomize = Kustomize::find(source, search_path, repository.caches_builds).context(NO_KUSTOMIZE)?;
    build_revisions(repository, [&kustomize], [entries], catalogue, None).map(|[clusters]| clusters)
}

/// Like [`build`], for several revisions of the repository, the newest last. Each has its own kustomize and entries.
pub fn build_revisions<const N: usize>(
    repository: &Repository,
    revisions: [&Kustomize; N],
    entries: [&[PathBuf]; N],
    catalogue: &Catalogue,
    mut focus: Option<Focus<'_>>,
) -> anyhow::Result<[Clusters; N]> {
    let checkouts = repository.sources.iter().map(|it| {
        let name = it.name.split_once('/').filter(|_| !it.name.contains(':'));
        let (namespace, name) = name.context("with --flux, write --source as NAMESPACE/NAME=DIR")?;
        Ok((namespace, name, &*it.folder))
    });
    let checkouts = checkouts.collect::<anyhow::Result<Vec<_>>>()?;
    let (mut all, mut used) = (revisions.map(|_| Clusters::default()), HashSet::new());
    let mut located: [_; N] =
        std::array::from_fn(|at| repository.locate(&revisions[at].source, entries[at], &mut all[at]));
    for root in BTreeSet::from_iter(located.iter().flat_map(BTreeMap::keys).cloned()) {
        let entries = located.each_mut().map(|by_root| by_root.remove(&root).unwrap_or_default());
        let sources = revisions.map(|it| Sources::new(&it.source, &root, checkouts.iter().copied()));
        let mut traversals: [_; N] = std::array::from_fn(|at| Traversal::new(&sources[at], revisions[at]));
        let followed = loop {
            let mut followed = Vec::new();
            for ((traversal, revision), entries) in traversals.iter_mut().zip(revisions).zip(&entries) {
                traversal.focus = focus.as_ref().map(|focus| focus.wanted.clone());
                followed.push(follow(traversal, &revision.source, entries)?);
            }
            let trees = Vec::from_iter(followed.iter().map(|(trees, _)| &trees[..]));
            if !focus.as_mut().is_some_and(|focus| focus.widen(&trees)) {
                break followed;
            }
        };
        for (((trees, own), all), sources) in followed.into_iter().zip(&mut all).zip(&sources) {
            all.failures.extend(own.failures);
            all.notes.extend(own.notes);
            for tree in trees {
                let inputs = tree.units.iter().filter_map(Unit::build).map(|build| &build.inputs);
                all.files.extend(inputs.flat_map(|inputs| inputs.files.iter().chain(&inputs.editors)).cloned());
                used.extend(named_sources(&tree).map(|id| format!("{}/{}", id.namespace, id.name)));
                all.builds.push(cluster_build::of(tree, &root, sources, catalogue));
            }
        }
    }
    let unused = repository.sources.iter().filter(|it| !used.contains(&it.name) && focus.is_none());
    let notes = unused.map(|it| format!("No Kustomization uses the --source {}.", text::printable(&it.name)));
    if let Some(newest) = all.last_mut() {
        newest.notes.extend(notes);
    }
    Ok(all)
}

/// One tree for each cluster, and the failures and notes on the entries.
fn follow(
    traversal: &mut Traversal<'_>,
    source: &Source,
    entries: &[(&Path, String)],
) -> anyhow::Result<(Vec<Tree>, Clusters)> {
    let (mut trees, mut own) = (Vec::new(), Clusters::default());
    for (entry, path) in entries {
        let is_empty = |tree: &Tree| tree.documents().next().is_none() && !tree.units.iter().any(Unit::is_incomplete);
        match traversal.follow(std::slice::from_ref(path)) {
            _ if !source.is_folder(entry) => own.fail(entry, &anyhow::anyhow!("it is not a folder")),
            Ok(tree) if is_empty(&tree) => own.fail(entry, &anyhow::anyhow!("there is no Kubernetes object to check")),
            Ok(tree) => trees.push(tree),
            Err(error) => own.fail(entry, &error),
        }
    }
    Ok((clusters::of(trees, traversal, &mut own.notes)?, own))
}

fn named_sources(tree: &Tree) -> impl Iterator<Item = ObjectRef> {
    let of_chart = |it: &Document| sources::source_of(&it.content["spec"]["chart"]["spec"]["sourceRef"], &it.namespace);
    let of_units = tree.units.iter().filter_map(|unit| unit.source.clone());
    of_units.chain(tree.documents().flat_map(sources::included_by)).chain(tree.documents().filter_map(of_chart))
}
