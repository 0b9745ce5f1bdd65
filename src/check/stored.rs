//! The stored objects that the input is laid over, and reading them from files for `check --stored`.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use serde_json::Value;

use super::input::Input;
use crate::model::text::counted;
use crate::model::{Kind, Object, ObjectRef};
use crate::view::Store;

/// The kinds whose updates are judged.
const COMPARED: [Kind; 5] =
    [Kind::StorageClass, Kind::PersistentVolumeClaim, Kind::PersistentVolume, Kind::StatefulSet, Kind::HelmRelease];

pub struct Stored {
    pub(super) store: Store,
    pub(super) namesakes: HashMap<ObjectRef, Namesake>,
    /// Files seldom hold the namespaces and CRDs that their objects need.
    pub(super) is_from_files: bool,
}

/// A stored object that the input updates, untrimmed.
pub(super) struct Namesake {
    pub object: Object,
    pub json: Value,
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
        input.gaps.append(files.gaps);
        input.failures.append(&mut files.failures);
        input.notes.append(&mut files.notes);
        Self { store, namesakes, is_from_files: true }
    }
}
