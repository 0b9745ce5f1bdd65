//! The Flux build: a repository, as Flux would apply it to each of its clusters.

mod bootstrap;
mod build_faults;
mod cluster_build;
mod clusters;
mod document;
mod envsubst;
mod generators;
mod ordering;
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
use self::sources::Sources;
use self::traversal::Traversal;
use self::tree::{Tree, Unit};
use super::kustomize::Kustomize;
use super::repository::{Clusters, Repository};
use crate::catalogue::Catalogue;
use crate::check::source::Source;
use crate::prelude::*;

/// Each entry is a cluster's first folder. `search_path` is a `PATH` with kustomize.
pub fn build(
    repository: &Repository,
    source: &Source,
    entries: &[PathBuf],
    search_path: &OsStr,
    catalogue: &Catalogue,
) -> anyhow::Result<Clusters> {
    let kustomize = Kustomize::find(source, search_path);
    let kustomize = kustomize.context("--flux builds with kustomize or kubectl, and neither is on PATH")?;
    let checkouts = repository.sources.iter().map(|it| {
        let name = it.name.split_once('/').filter(|_| !it.name.contains(':'));
        let (namespace, name) = name.context("with --flux, write --source as NAMESPACE/NAME=DIR")?;
        Ok((namespace, name, &*it.folder))
    });
    let checkouts = checkouts.collect::<anyhow::Result<Vec<_>>>()?;
    let (mut all, mut used) = (Clusters::default(), HashSet::new());
    for (root, entries) in repository.locate(source, entries, &mut all) {
        let sources = Sources::new(source, &root, checkouts.iter().copied());
        let (mut traversal, mut trees) = (Traversal::new(&sources, &kustomize), Vec::new());
        for (entry, path) in entries {
            let is_empty =
                |tree: &Tree| tree.documents().next().is_none() && !tree.units.iter().any(Unit::is_incomplete);
            match traversal.follow(&[path]) {
                _ if !source.is_folder(entry) => all.fail(entry, &anyhow::anyhow!("it is not a folder")),
                Ok(tree) if is_empty(&tree) => {
                    all.fail(entry, &anyhow::anyhow!("there is no Kubernetes object to check"))
                }
                Ok(tree) => trees.push(tree),
                Err(error) => all.fail(entry, &error),
            }
        }
        for tree in clusters::of(trees, &mut traversal, &mut all.notes)? {
            let inputs = tree.units.iter().filter_map(Unit::build).map(|build| &build.inputs);
            all.files.extend(inputs.flat_map(|inputs| inputs.files.iter().chain(&inputs.editors)).cloned());
            let named = tree.units.iter().filter_map(|unit| unit.source.clone());
            let named = named.chain(tree.documents().flat_map(sources::included_by));
            let of_chart =
                |it: &Document| sources::source_of(&it.content["spec"]["chart"]["spec"]["sourceRef"], &it.namespace);
            let named = named.chain(tree.documents().filter_map(of_chart));
            used.extend(named.map(|id| format!("{}/{}", id.namespace, id.name)));
            all.builds.push(cluster_build::of(tree, &root, &sources, catalogue));
        }
    }
    let unused = repository.sources.iter().filter(|it| !used.contains(&it.name));
    all.notes.extend(unused.map(|it| format!("No Kustomization uses the --source {}.", text::printable(&it.name))));
    Ok(all)
}
