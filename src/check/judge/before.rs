//! What the cluster has before the input is applied.

use crate::check::objects::Objects;
use crate::check::objects::open_names::is_open;
use crate::prelude::*;

/// The kinds whose updates are checked.
const COMPARED: [Kind; 5] =
    [Kind::StorageClass, Kind::PersistentVolumeClaim, Kind::PersistentVolume, Kind::StatefulSet, Kind::HelmRelease];

pub enum Before {
    /// The input is a part of a cluster, which may have anything.
    Unknown,
    /// The input is all of the cluster.
    Nothing,
    Stored(Box<Stored>),
}

pub struct Stored {
    pub store: Store,
    /// The stored objects that the input updates.
    pub(super) updated: HashMap<ObjectRef, StoredObject>,
    /// The stored objects that are deleted when the input is applied.
    pub(super) removed: HashSet<ObjectRef>,
    pub names: StoredNames,
    /// Files seldom contain the namespaces and CRDs that their objects need.
    pub(super) is_from_files: bool,
}

/// With all its fields.
pub struct StoredObject {
    pub object: Object,
    pub json: Value,
}

/// The namespaces in which the kinds and names of the input are stored.
pub struct StoredNames(HashMap<(Kind, String), HashSet<String>>);

impl Before {
    pub fn stored(&self) -> Option<&Stored> {
        if let Self::Stored(stored) = self { Some(stored) } else { None }
    }

    /// Whether the cluster has an object of this kind and name.
    pub(super) fn has(&self, object: &Object) -> bool {
        self.stored().is_some_and(|stored| !stored.store.ask(&Query::key_of(object)).objects().is_empty())
    }
}

impl Stored {
    /// Records that these objects are deleted when the input is applied.
    pub fn remove(&mut self, removed: HashSet<ObjectRef>) {
        self.removed = removed;
    }

    /// With all its fields, if the input updates it.
    pub fn whole(&self, id: &ObjectRef) -> Option<&StoredObject> {
        self.updated.get(id)
    }

    /// Whether the PVC is known not to exist. If the stored files have no PVC at all, we assume that they leave PVCs
    /// out.
    pub fn lacks(&self, claim: &ObjectRef) -> bool {
        let all = self.store.all(Kind::PersistentVolumeClaim);
        all.complete && !(self.is_from_files && all.objects().is_empty()) && self.store.get(claim).is_none()
    }
}

impl StoredNames {
    pub(super) fn wanted_by(input: &Objects) -> Self {
        let objects = input.manifests.iter().map(|manifest| &manifest.object);
        Self(objects.map(|object| ((object.kind, object.meta().name.clone()), HashSet::new())).collect())
    }

    pub(super) fn note(&mut self, stored: &Object) {
        if let Some(namespaces) = self.0.get_mut(&(stored.kind, stored.meta().name.clone())) {
            namespaces.insert(stored.meta().namespace.clone());
        }
    }

    /// A namespace that is empty or has a variable matches any namespace.
    pub fn has(&self, kind: Kind, namespace: &str, name: &str) -> bool {
        let matches = |own: &String| own == namespace || is_open(own) || is_open(namespace);
        self.0.get(&(kind, name.to_owned())).is_some_and(|namespaces| namespaces.iter().any(matches))
    }
}

/// The objects whose stored versions are needed in full.
pub(super) fn compared(input: &Objects) -> HashSet<ObjectRef> {
    let objects = input.manifests.iter().map(|manifest| &manifest.object);
    objects.filter(|object| COMPARED.contains(&object.kind)).map(Object::reference).collect()
}
