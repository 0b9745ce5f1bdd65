//! The storage settings that charts have in common.

use super::helm_values::{Place, Section, text_at};
use crate::rules::prelude::*;

const CLASS_KEYS: [&str; 4] = ["storageClass", "storageClassName", "storageClassOverride", "defaultStorageClass"];

/// Whether the section describes a PVC that the chart creates, judging by its keys.
pub fn may_make_claim(place: &Place<'_, '_>, section: &Section) -> bool {
    let is_object_store = |key: &str| {
        let key = text::folded(key);
        ["s3", "gcs", "oss", "bucket", "buckets"].contains(&key.as_str()) || key.starts_with("objectstor")
    };
    let other_type = ["emptyDir", "hostPath", "nfs", "configMap", "secret", "custom", "image"];
    text_at(section, "existingClaim").is_none()
        && !text_at(section, "type").is_some_and(|kind| other_type.contains(&kind))
        && !place.keys().any(is_object_store)
}

pub fn is_persistence(place: &Place<'_, '_>) -> bool {
    place.keys().rev().take(2).any(is_persistence_key)
}

pub fn is_persistence_key(key: &str) -> bool {
    let key = text::folded(key);
    key.ends_with("persistence")
        || ["persistentvolume", "persistentvolumeclaim", "datastorage", "pvc"].contains(&key.as_str())
}

pub fn classes_named<'v>(place: &Place<'_, '_>, section: &'v Section) -> impl Iterator<Item = (&'static str, &'v str)> {
    let keys = CLASS_KEYS.into_iter().take(if place.name() == "global" { 4 } else { 3 });
    keys.filter_map(|key| Some((key, text_at(section, key)?)))
}

pub fn no_volume_has(class: &str, cx: &Context<'_>) -> bool {
    cx.cluster.free_volumes(class).is_absent()
        && cx.cluster.filtered(Kind::PersistentVolume, Filter::OfClass, "", class).objects().is_empty()
}
