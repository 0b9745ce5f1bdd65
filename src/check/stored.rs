//! The stored objects that the input is laid over, and reading them from files for `check --stored`.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::apply::{self, Namesake};
use super::input::Input;
use super::namespaces::is_open;
use crate::model::text::counted;
use crate::model::{Kind, Object, ObjectRef};
use crate::view::Store;

/// The kinds whose updates are judged.
const COMPARED: [Kind; 5] =
    [Kind::StorageClass, Kind::PersistentVolumeClaim, Kind::PersistentVolume, Kind::StatefulSet, Kind::HelmRelease];

pub struct Stored {
    pub(super) store: Store,
    pub(super) namesakes: HashMap<ObjectRef, Namesake>,
    pub(super) names: StoredNames,
    /// Files seldom hold the namespaces and CRDs that their objects need.
    pub(super) is_from_files: bool,
}

/// The namespaces in which the kinds and names of the input are stored.
pub(super) struct StoredNames(HashMap<(Kind, String), HashSet<String>>);

impl StoredNames {
    pub fn wanted_by(input: &Input) -> Self {
        let objects = input.manifests.iter().map(|manifest| &manifest.object);
        Self(objects.map(|object| ((object.kind, object.meta().name.clone()), HashSet::new())).collect())
    }

    pub fn note(&mut self, stored: &Object) {
        if let Some(namespaces) = self.0.get_mut(&(stored.kind, stored.meta().name.clone())) {
            namespaces.insert(stored.meta().namespace.clone());
        }
    }

    /// An open namespace stands for any.
    pub fn has(&self, kind: Kind, namespace: &str, name: &str) -> bool {
        let matches = |own: &String| own == namespace || is_open(own) || is_open(namespace);
        self.0.get(&(kind, name.to_owned())).is_some_and(|namespaces| namespaces.iter().any(matches))
    }
}

impl Input {
    /// The objects whose stored namesakes are needed in full.
    pub(super) fn compared(&self) -> HashSet<ObjectRef> {
        let objects = self.manifests.iter().map(|manifest| &manifest.object);
        objects.filter(|object| COMPARED.contains(&object.kind)).map(Object::reference).collect()
    }

    /// Keeps in full each manifest that updates a stored object.
    pub(super) fn note_updates(&mut self, stored: &Stored) {
        let updates = |index: &usize| {
            !self.is_remote(*index) && stored.namesakes.contains_key(&self.manifests[*index].object.reference())
        };
        let mut written = HashMap::new();
        self.revisit(&(0..self.manifests.len()).filter(updates).collect::<Vec<_>>(), |index, root| {
            written.insert(index, root.to_json());
        });
        self.updates = written;
        // Flux's marks count on a release, and not on what its chart renders.
        let is_skipped = |index: &usize| {
            let new = &self.manifests[self.rendering_of(*index).map_or(*index, |rendering| rendering.release)].object;
            let old = stored.namesakes.get(&new.reference());
            old.is_some_and(|old| apply::is_skipped_by_flux(old.object.meta(), new.meta()))
        };
        self.unapplied = self.updates.keys().copied().filter(is_skipped).collect();
        for index in &self.unapplied {
            let object = &mut self.manifests[*index].object;
            *object = stored.namesakes[&object.reference()].object.clone();
        }
    }

    /// Reads the files that stand for the cluster.
    pub(super) fn read_stored(paths: &[PathBuf], namespace: &str) -> Self {
        let mut files = Self::read(paths, &[]);
        files.place_in(namespace, 0);
        files.recognise_patches();
        files
    }
}

impl Stored {
    /// `store` holds what `files` define in one way. What could not be read of them is a gap in the input too.
    pub(super) fn of_files(mut files: Input, store: Store, input: &mut Input) -> Self {
        let wanted = input.compared();
        let id = |index: usize| files.manifests[index].object.reference();
        let is_wanted = |index: &usize| wanted.contains(&id(*index)) && store.get(&id(*index)).is_some();
        let mut namesakes = HashMap::new();
        files.revisit(&(0..files.manifests.len()).filter(is_wanted).collect::<Vec<_>>(), |index, root| {
            namesakes
                .insert(id(index), Namesake { object: files.manifests[index].object.clone(), json: root.to_json() });
        });
        let unclear = files.compared().intersection(&wanted).filter(|id| !namesakes.contains_key(id)).count();
        if unclear > 0 {
            let count = counted(unclear, "object");
            input.notes.push(format!("Not compared: {count} that --stored has only in part, or in several ways."));
        }
        let mut names = StoredNames::wanted_by(input);
        files.manifests.iter().for_each(|manifest| names.note(&manifest.object));
        input.gaps.append(files.gaps);
        input.failures.append(&mut files.failures);
        input.notes.append(&mut files.notes);
        Self { store, namesakes, names, is_from_files: true }
    }
}
