//! The stored objects of `check --cluster`.

use std::collections::{HashMap, HashSet};

use super::before::{Stored, StoredNames, StoredObject, compared};
use crate::check::objects::{Coverage, Objects};
use crate::cluster::Reader;
use crate::cluster::snapshot::{Scope, Snapshot};
use crate::model::{Claim, Kind, Object, ObjectRef};

/// Also gives what could not be read.
pub async fn read(reader: &Reader, namespace: &str, input: &Objects) -> anyhow::Result<(Stored, Coverage)> {
    let objects = input.manifests.iter().map(|manifest| &manifest.object);
    let namespaces = objects.clone().map(|object| object.meta().namespace.as_str());
    let namespaces = namespaces.chain([namespace]).collect();
    let (compared, mut updated, mut names) = (compared(input), HashMap::new(), StoredNames::wanted_by(input));
    let keep = |trimmed: &Object, json: &str| {
        names.note(trimmed);
        let id = trimmed.reference();
        if compared.contains(&id)
            && let (Ok(object), Ok(json)) = (Object::from_json(id.kind, json), serde_json::from_str(json))
        {
            updated.insert(id, StoredObject { object, json });
        }
        true
    };
    let mut snapshot = Snapshot::default();
    snapshot.load(reader, Kind::listed().map(|kind| (kind, Scope::everywhere(&namespaces))), keep).await?;
    // A resize needs the Secrets that the PVC's class names.
    let class_if_grown = |object: &Object| {
        let (new, stored) = (object.as_a::<Claim>()?, updated.get(&object.reference())?.object.as_a::<Claim>()?);
        snapshot.store.get(&ObjectRef::class(stored.class_name().filter(|_| stored.size().is_below(new.size()))?))
    };
    let classes: Vec<_> = objects.clone().filter_map(class_if_grown).collect();
    snapshot.load_references(reader, objects.chain(&classes)).await?;
    let mut coverage = Coverage::default();
    let unread =
        snapshot.unread.iter().map(|(kind, reason)| format!("Not checked against {}: {reason}", kind.plural()));
    coverage.notes.extend(unread);
    Ok((Stored { store: snapshot.store, updated, removed: HashSet::new(), names, is_from_files: false }, coverage))
}
