//! Merges the input with the stored objects.

use super::before::Stored;
use super::update::is_skipped_by_flux;
use crate::check::objects::{FileOrigin, Objects};
use crate::model::{Class, keys};
use crate::prelude::*;

/// Controllers and Helm write these annotations, so they survive any apply. Any other key that the file does not have
/// is removed if the same tool applied it before, and stays if it was set by hand. The fields that we read do not say
/// which of the two happened.
const WRITTEN_BY_TOOLS: [&str; 4] =
    ["pv.kubernetes.io/", "volume.kubernetes.io/", "volume.beta.kubernetes.io/", "meta.helm.sh/"];

#[derive(Default)]
pub struct Overlay {
    /// The manifests that update a stored object, as they are written.
    pub updates: HashMap<usize, Value>,
    /// The manifests that Flux does not apply over their stored object. The stored object is checked in their place.
    pub unapplied: HashSet<usize>,
    /// Kinds whose lists are uncertain, because an applied object may or may not keep some stored metadata.
    pub uncertain_kinds: HashSet<Kind>,
}

/// Gives the objects as they are once they have been applied.
pub fn lay_over(stored: &Stored, mut objects: Objects) -> (Objects, Overlay) {
    let uncertain_kinds = inherit_all(&mut objects, &stored.store);
    let updates =
        objects.trees(|index, it| !objects.is_remote(index) && stored.updated.contains_key(&it.object.reference()));
    // Flux's marks count on a release, and not on what its chart renders.
    let is_skipped = |index: &usize| {
        let new =
            &objects.manifests[objects.rendering_of(*index).map_or(*index, |rendering| rendering.install.owner)].object;
        stored.updated.get(&new.reference()).is_some_and(|old| is_skipped_by_flux(old.object.meta(), new.meta()))
    };
    let unapplied: HashSet<_> = updates.keys().copied().filter(is_skipped).collect();
    for index in &unapplied {
        let object = &mut objects.manifests[*index].object;
        *object = stored.updated[&object.reference()].object.clone();
    }
    (objects, Overlay { updates, unapplied, uncertain_kinds })
}

/// Copies into each existing object the stored fields that an apply is sure to keep. Returns the uncertain kinds.
fn inherit_all(objects: &mut Objects, cluster: &Store) -> HashSet<Kind> {
    let mut uncertain = HashSet::new();
    for manifest in &mut objects.manifests {
        // The name of a rendered object may come from a value.
        let is_rendered = matches!(objects.files[manifest.file].origin, FileOrigin::Rendered(_));
        let object = &mut manifest.object;
        let Some(stored) = inherit(object, cluster) else { continue };
        let (own, kept) = (object.meta(), stored.meta());
        let markers = stored.as_a().into_iter().flat_map(Class::default_markers);
        let ours = kept.annotations.keys().map(String::as_str).filter(|key| key.starts_with(keys::DOMAIN));
        let annotations = markers.map(|key| -> &str { key }).chain(ours).filter(|key| own.annotation(key).is_none());
        let labels = kept.labels.keys().map(String::as_str).filter(|key| own.label(key).is_none());
        if object.kind == Kind::PersistentVolume && labels.clone().next().is_some() {
            uncertain.insert(object.kind);
        }
        for key in annotations.chain(labels.filter(|key| key.starts_with(keys::DOMAIN))) {
            if key == keys::NAMESPACE_DEFAULT_LABEL || !key.starts_with(keys::DOMAIN) {
                uncertain.insert(Kind::StorageClass);
            }
            let what = if is_rendered { object.kind.to_string() } else { object.reference().to_string() };
            objects.coverage.notes.push(format!(
                "Checked without {}, which the stored {what} has but the input does not. \
                     An apply removes it, unless it was set by hand.",
                text::printable(key)
            ));
        }
    }
    uncertain
}

/// Returns the stored object, if there is one.
pub fn inherit(object: &mut Object, cluster: &Store) -> Option<Object> {
    let stored = cluster.ask(&Query::key_of(object)).objects().first()?.clone();
    let meta = object.meta_mut();
    meta.uid.clone_from(&stored.meta().uid);
    meta.creation_timestamp.clone_from(&stored.meta().creation_timestamp);
    for (key, value) in &stored.meta().annotations {
        if WRITTEN_BY_TOOLS.iter().any(|prefix| key.starts_with(prefix)) {
            meta.annotations.entry(key.clone()).or_insert_with(|| value.clone());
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
        (Body::VolumeSnapshot(snapshot), Body::VolumeSnapshot(stored)) => {
            Arc::make_mut(snapshot).status = stored.status.clone()
        }
        (Body::Release(release), Body::Release(stored)) => Arc::make_mut(release).status = stored.status.clone(),
        _ => {}
    }
    Some(stored)
}
