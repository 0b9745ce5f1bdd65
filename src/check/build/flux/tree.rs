//! A cluster's Kustomizations, and what each one applies.

use super::document::{Document, Variables};
use crate::check::build::kustomize::KustomizeBuild;
use crate::check::build::kustomize::artifact::{Artifact, join};
use crate::check::build::memo::Memo;
use crate::check::source::Source;
use crate::prelude::*;

const MAX_LINEAGE: usize = 8;

pub struct Tree {
    pub source: Source,
    /// The folders that Flux starts from, by their paths from the repository's root.
    pub entries: Vec<String>,
    /// The entries first, and each parent before its children.
    pub units: Vec<Unit>,
    /// Where each object of a known kind first appears: a unit, and one of its documents.
    places: HashMap<ObjectRef, (usize, usize)>,
    /// The folders that Kustomizations use in each source.
    paths: HashMap<ObjectRef, BTreeSet<String>>,
    /// The folder of this repository that each source stands for, if any. Finding it tests all the source's `paths`.
    pub own_folders: Memo<ObjectRef, Option<String>>,
}

/// A Flux Kustomization, or an entry folder that no Kustomization names.
pub struct Unit {
    /// For such an entry, its name is the folder's path.
    pub id: ObjectRef,
    /// Null for such an entry.
    pub spec: Value,
    pub source: Option<ObjectRef>,
    pub state: State,
    pub variables: Variables,
    pub documents: Arc<Vec<Document>>,
}

pub enum State {
    Built {
        build: Arc<KustomizeBuild>,
        artifact: Arc<Artifact>,
        folder: String,
    },
    /// With the path that was likely meant.
    MissingPath(Option<String>),
    /// The source's `sparseCheckout` leaves the path out.
    NotCheckedOut,
    /// Why it cannot be built here.
    OutOfReach(&'static str),
}

impl Tree {
    pub fn new(source: &Source, entries: &[String]) -> Self {
        let (units, places, paths, own_folders) = Default::default();
        Self { source: source.clone(), entries: entries.to_vec(), units, places, paths, own_folders }
    }

    pub fn entry_units(&self) -> &[Unit] {
        self.units.get(..self.entries.len()).unwrap_or_default()
    }

    pub fn add(&mut self, unit: Unit) {
        for (index, document) in unit.documents.iter().enumerate() {
            if let Some(id) = document.id() {
                self.places.entry(id).or_insert((self.units.len(), index));
            }
        }
        if let Some(source) = &unit.source {
            let path = unit.spec["path"].as_str().and_then(|path| join("", path));
            self.paths.entry(source.clone()).or_default().extend(path.filter(|path| !path.is_empty()));
        }
        self.units.push(unit);
        self.own_folders = Memo::default();
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.units.iter().flat_map(|unit| unit.documents.iter())
    }

    /// Each object with the Kustomization that applies it.
    pub fn applied(&self) -> impl Iterator<Item = (&Unit, &Document)> {
        self.units.iter().flat_map(|unit| unit.documents.iter().map(move |it| (unit, it)))
    }

    pub fn find(&self, id: &ObjectRef) -> Option<(&Unit, &Document)> {
        let (unit, document) = self.places.get(id)?;
        let unit = self.units.get(*unit)?;
        Some((unit, unit.documents.get(*document)?))
    }

    /// The other Kustomization that applies this one.
    pub fn parent_of(&self, unit: &Unit) -> Option<&Unit> {
        self.find(&unit.id).map(|(parent, _)| parent).filter(|parent| parent.id != unit.id)
    }

    /// The unit, its parent, and so on. Kustomizations can apply each other.
    pub fn lineage<'t>(&'t self, unit: &'t Unit) -> impl Iterator<Item = &'t Unit> {
        std::iter::successors(Some(unit), |unit| self.parent_of(unit)).take(MAX_LINEAGE)
    }

    pub fn content(&self, id: &ObjectRef) -> Option<&Value> {
        self.find(id).map(|(_, document)| &document.content)
    }

    pub fn paths_in(&self, source: &ObjectRef) -> impl Iterator<Item = &str> {
        self.paths.get(source).into_iter().flatten().map(String::as_str)
    }

    /// Whether Kustomizations use folders of this source, and of no other source.
    pub fn is_only_source(&self, source: &ObjectRef) -> bool {
        self.paths.len() == 1 && self.paths_in(source).next().is_some()
    }
}

impl Unit {
    pub fn build(&self) -> Option<&KustomizeBuild> {
        if let State::Built { build, .. } = &self.state { Some(build) } else { None }
    }

    /// Whether some of the unit's objects may be missing from `documents`.
    pub fn is_incomplete(&self) -> bool {
        self.is_unbuilt() || self.build().is_some_and(|build| !build.inputs.omissions.is_empty())
    }

    /// Whether something that was left out of the build may change `documents`.
    pub fn may_differ(&self) -> bool {
        self.build().is_some_and(|build| build.inputs.lacks_transformer)
    }

    pub fn is_unbuilt(&self) -> bool {
        self.build().is_none_or(|build| build.outcome.is_err())
    }
}
