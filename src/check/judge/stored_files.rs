//! The stored objects of `check --stored`.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::before::{Before, Stored, StoredNames, StoredObject, compared};
use super::inventory::Inventory;
use super::predicted::Predicted;
use crate::check::objects::{Coverage, Objects};
use crate::model::text::counted;

/// Also gives what could not be read of the `files`.
pub fn read(mut files: Objects, namespace: &str, objects: &Objects) -> (Stored, Coverage) {
    files.place_in(namespace, 0);
    files.recognise_patches();
    let store = Inventory::new(&files, &Before::Nothing, &Predicted::default(), &HashSet::new()).into_store();
    let wanted = compared(objects);
    let trees =
        files.trees(|_, it| wanted.contains(&it.object.reference()) && store.get(&it.object.reference()).is_some());
    let whole = BTreeMap::from_iter(trees)
        .into_iter()
        .map(|(index, json)| StoredObject { object: files.manifests[index].object.clone(), json });
    let updated: HashMap<_, _> = whole.map(|it| (it.object.reference(), it)).collect();
    let unclear = compared(&files).intersection(&wanted).filter(|id| !updated.contains_key(id)).count();
    if unclear > 0 {
        let count = counted(unclear, "object");
        files.coverage.notes.insert(
            0,
            format!("Not compared: {count} that --stored defines only in part, or in several different ways."),
        );
    }
    let mut names = StoredNames::wanted_by(objects);
    files.manifests.iter().for_each(|manifest| names.note(&manifest.object));
    (Stored { store, updated, removed: HashSet::new(), names, is_from_files: true }, files.coverage)
}
