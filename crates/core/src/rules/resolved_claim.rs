//! A PersistentVolumeClaim together with the StorageClass that it will end up with.

use std::sync::Arc;

use super::Context;
use crate::catalogue::ResolvedClass;
use crate::model::{BETA_CLASS_ANNOTATION, Claim, Class, FieldPath, Origin};
use crate::path;
use crate::view::Known;

pub struct ResolvedClaim<'a> {
    pub claim: &'a Claim,
    pub is_template: bool,
    /// The class's name, written or defaulted. Absent: the PVC has no class and will get none.
    pub class_name: Known<String>,
    pub class: Known<Arc<Class>>,
}

impl<'a> ResolvedClaim<'a> {
    pub fn of_claim(claim: &'a Claim, cx: &Context<'_>) -> Self {
        Self::new(claim, false, cx)
    }

    pub fn of_template(claim: &'a Claim, cx: &Context<'_>) -> Self {
        Self::new(claim, true, cx)
    }

    fn new(claim: &'a Claim, is_template: bool, cx: &Context<'_>) -> Self {
        let is_created = !is_template && (!cx.is_as_written() || !claim.metadata.uid.is_empty());
        let class_name = match claim.class_name() {
            Some(name) if cx.value(name).is_unknown() => Known::Unknown,
            Some(name) => Known::Present(name.to_owned()),
            None if is_created && !claim.spec.volume_name.is_empty() => Known::Absent,
            // Kubernetes defaults these PVCs too, but storage-gate does not.
            None if is_created || claim.picks_volume() => cx.cluster.default_class(),
            None => cx.class_for_classless(&claim.metadata.namespace),
        };
        let class = match &class_name {
            Known::Present(name) if !name.is_empty() => cx.cluster.class(name),
            Known::Unknown => Known::Unknown,
            _ => Known::Absent,
        };
        Self { claim, is_template, class_name, class }
    }

    /// The class that a PV must have for the PVC to bind to it.
    pub fn volume_class(&self) -> Option<&str> {
        match &self.class_name {
            Known::Present(name) => Some(name),
            Known::Absent => Some(""),
            Known::Unknown => None,
        }
    }

    /// Whether it has no class, will get none, and does not pick a PV itself.
    pub fn stays_classless(&self) -> bool {
        self.class_name.is_absent() && !self.claim.picks_volume()
    }

    /// The class and driver that will be asked to create the PVC's PV.
    pub fn provisioning<'s, 'c: 's>(&'s self, cx: &Context<'c>) -> Option<ResolvedClass<'s>> {
        let Known::Present(class) = &self.class else { return None };
        (!self.claim.picks_volume() && self.claim.origin() != Some(Origin::Populator)).then(|| cx.resolve(class))
    }

    pub fn class_field(&self) -> FieldPath {
        match self.claim.metadata.annotation(BETA_CLASS_ANNOTATION) {
            Some(_) => path!["metadata", "annotations", BETA_CLASS_ANNOTATION],
            None => path!["spec", "storageClassName"],
        }
    }
}
