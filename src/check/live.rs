//! Files laid over a live cluster.

use std::sync::Arc;

use super::input::Input;
use crate::model::{Body, Object};
use crate::view::{Query, Store, View};

impl Input {
    /// Gives this namespace to the objects without one, from the subject `first` on.
    pub fn place_in(&mut self, namespace: &str, first: usize) {
        for subject in self.subjects.iter_mut().skip(first) {
            if subject.object.kind.is_namespaced() && subject.object.meta().namespace.is_empty() {
                subject.object.set_namespace(namespace);
            }
        }
    }

    /// Gives objects that already exist what applying them would leave in place.
    pub(super) fn inherit_from(&mut self, cluster: &Store) {
        for subject in &mut self.subjects {
            if let Some(stored) = cluster.ask(&Query::key_of(&subject.object)).objects().first() {
                inherit(&mut subject.object, stored);
            }
        }
    }
}

fn inherit(object: &mut Object, stored: &Object) {
    let meta = object.meta_mut();
    meta.uid.clone_from(&stored.meta().uid);
    meta.creation_timestamp.clone_from(&stored.meta().creation_timestamp);
    for (own, kept) in [(&mut meta.annotations, &stored.meta().annotations), (&mut meta.labels, &stored.meta().labels)]
    {
        for (key, value) in kept {
            own.entry(key.clone()).or_insert_with(|| value.clone());
        }
    }
    match (&mut object.body, &stored.body) {
        (Body::Claim(claim), Body::Claim(stored)) => {
            let claim = Arc::make_mut(claim);
            claim.status = stored.status.clone();
            if claim.spec.volume_name.is_empty() {
                claim.spec.volume_name.clone_from(&stored.spec.volume_name);
            }
            if claim.spec.storage_class_name.is_none() {
                claim.spec.storage_class_name.clone_from(&stored.spec.storage_class_name);
            }
        }
        (Body::Volume(volume), Body::Volume(stored)) => {
            let volume = Arc::make_mut(volume);
            volume.status = stored.status.clone();
            volume.spec.claim_ref = stored.spec.claim_ref.clone().or(volume.spec.claim_ref.take());
        }
        (Body::Release(release), Body::Release(stored)) => Arc::make_mut(release).status = stored.status.clone(),
        _ => {}
    }
}
