//! Each entry folder is a separate cluster, unless the trees show that it belongs with another entry.

use super::sources::BOOTSTRAP_NAME;
use super::traversal::Traversal;
use super::tree::{Tree, Unit};
use crate::model::Dependent;
use crate::prelude::*;

struct Cluster {
    tree: Tree,
    has: HashSet<ObjectRef>,
    /// The sources and dependencies that it names and does not have.
    lacks: HashSet<ObjectRef>,
}

/// One tree for each cluster. Adds a note for each entry that is merged with another.
pub fn of(trees: Vec<Tree>, traversal: &mut Traversal<'_>, notes: &mut Vec<String>) -> anyhow::Result<Vec<Tree>> {
    if trees.len() < 2 {
        return Ok(trees);
    }
    let mut clusters = Vec::<Cluster>::new();
    for tree in trees {
        let mut own = Cluster::of(tree);
        while let Some(index) = clusters.iter().position(|other| own.belongs_with(other) || other.belongs_with(&own)) {
            let other = clusters.remove(index);
            let entries = [other.tree.entries.clone(), own.tree.entries.clone()].concat();
            notes.push(format!("Checked as one cluster: {}.", text::listed(entries.iter().map(String::as_str))));
            if own.is_inside(&other) {
                own = other;
            } else if !other.is_inside(&own) {
                own = Cluster::of(traversal.follow(&entries)?);
            }
        }
        clusters.push(own);
    }
    Ok(clusters.into_iter().map(|cluster| cluster.tree).collect())
}

impl Cluster {
    fn of(tree: Tree) -> Self {
        let ids = tree.documents().filter_map(|it| Some((it.id().filter(|id| id.kind.is_flux())?, it)));
        let (mut has, mut lacks) = (HashSet::new(), HashSet::new());
        for (id, document) in ids {
            let object = document.object();
            let needs = object.as_ref().and_then(Dependent::of).map(|it| it.needs()).unwrap_or_default();
            lacks
                .extend(needs.iter().map(|(kind, on)| ObjectRef::new(*kind, on.namespace_or(&id.namespace), &on.name)));
            has.insert(id);
        }
        lacks.retain(|id| !has.contains(id) && id.name != BOOTSTRAP_NAME);
        Self { tree, has, lacks }
    }

    /// A cluster has each Kustomization and release only once, and two clusters of one repository nearly always share
    /// one. So two trees that share one are two clusters.
    fn belongs_with(&self, other: &Self) -> bool {
        let is_applied = |id: &ObjectRef| [Kind::Kustomization, Kind::HelmRelease].contains(&id.kind);
        self.is_inside(other)
            || (!self.lacks.is_disjoint(&other.has) && !self.has.intersection(&other.has).any(is_applied))
    }

    /// Whether `other` builds all the files of this cluster's entries.
    fn is_inside(&self, other: &Self) -> bool {
        let own = || self.tree.entry_units().iter().flat_map(files);
        own().next().is_some() && own().all(|file| other.tree.units.iter().flat_map(files).any(|it| it == file))
    }
}

fn files(unit: &Unit) -> impl Iterator<Item = &PathBuf> {
    unit.build().into_iter().flat_map(|build| build.inputs.files.iter().chain(&build.inputs.editors))
}
