//! What Kubernetes answers when a change updates an object.

use super::Change;
use crate::check::judge::StoredObject;
use crate::check::judge::update::{self, is_skipped_by_flux};
use crate::model::{Applier, Meta};
use crate::plan::side::Item;
use crate::prelude::*;
use crate::rules::{ResolvedClaim, deletion};

pub struct Update {
    pub refusal: Option<Finding>,
    /// Whether the object is then deleted and created again.
    pub is_forced: bool,
    /// Why a larger size that Kubernetes accepts does not reach the volume.
    pub stall: Option<Finding>,
    /// The object that it replaces.
    pub stored: Object,
}

impl Change<'_> {
    /// `None` if the object is not updated.
    pub(super) fn update(&self, old: &Item, new: &Item) -> Option<Update> {
        let (id, applier) = (new.object.reference(), self.after.applier(new));
        let whole = self.cluster.and_then(|it| it.whole(&id));
        // Every Helm upgrade reverts what was changed by hand, even if the manifest is the same.
        let is_reapplied = whole.is_some() && matches!(applier, Some(Applier::Helm(_)));
        if new.json.is_null() || (old.json == new.json && !is_reapplied) {
            return None;
        }
        let from_files = whole.is_none().then(|| self.as_stored(old)).flatten();
        let stored = whole.or(from_files.as_ref())?;
        let (live, meta) = (stored.object.meta(), new.object.meta());
        if self.is_skipped(live, new) {
            return None;
        }
        let applied = update::applied(stored, &new.object, &new.json, Some(&old.json).filter(|it| !it.is_null()));
        let findings = update::evaluate(stored, &new.object, &applied, self.new_cx);
        let mut refusals = Vec::from_iter(findings.iter().filter(|it| it.severity == Severity::Deny));
        // Kubernetes refuses an invalid update before it looks at the class.
        refusals.sort_by_key(|it| !it.rule.has(Trait::RefusedAsInvalid));
        let message = Vec::from_iter(refusals.iter().map(|it| it.message.as_str())).join(" ");
        let refusal = refusals.first().map(|first| Finding { message, ..Finding::clone(first) });
        let is_invalid = refusal.as_ref().is_some_and(|it| it.rule.has(Trait::RefusedAsInvalid));
        Some(Update {
            is_forced: is_invalid && deletion::forces(applier, meta, live),
            refusal,
            stall: findings.into_iter().find(|it| it.effect == Effect::ResizeStalls),
            stored: stored.object.clone(),
        })
    }

    pub(super) fn is_skipped(&self, live: &Meta, new: &Item) -> bool {
        matches!(self.after.applier(new), None | Some(Applier::Kustomization(_)))
            && is_skipped_by_flux(live, new.object.meta())
    }

    /// A manifest, with the default class that Kubernetes has given it.
    fn as_stored(&self, old: &Item) -> Option<StoredObject> {
        let mut json = Some(old.json.clone()).filter(|it| it["spec"].is_object() || it["provisioner"].is_string())?;
        let mut object = old.object.clone();
        if let Body::Claim(claim) = &mut object.body
            && claim.class_name().is_none()
            && let Some(default) = ResolvedClaim::of_claim(claim, self.old_cx).class_name.present()
        {
            json["spec"]["storageClassName"] = default.as_str().into();
            Arc::make_mut(claim).spec.storage_class_name = Some(default);
        }
        Some(StoredObject { object, json })
    }

    /// The HelmReleases whose upgrade fails, and that Flux then uninstalls.
    pub(super) fn remediated(&self) -> HashSet<ObjectRef> {
        let uninstalls = |new: &&Item| matches!(self.after.applier(new), Some(Applier::HelmRelease(it)) if it.uninstalls_after_first_failed_upgrade());
        let fails = |new: &&Item| {
            let old = self.before.counterpart(new).filter(|old| old.unit == new.unit);
            old.and_then(|old| self.update(old, new)).is_some_and(|update| update.refusal.is_some())
        };
        self.after.items.iter().filter(uninstalls).filter(fails).filter_map(|item| item.unit.clone()).collect()
    }

    /// The refused updates of StorageClasses and PVs, each with its manifest. With a cluster, the rules find them
    /// instead.
    pub fn refused_others(&self) -> Vec<(usize, Finding)> {
        let is_other = |it: &&Item| matches!(it.object.kind, Kind::StorageClass | Kind::PersistentVolume);
        let refusal = |new: &Item| {
            let update = self.update(self.before.counterpart(new)?, new)?;
            // Creating a class again loses nothing.
            let refusal = update.refusal.filter(|_| !(update.is_forced && new.object.kind == Kind::StorageClass))?;
            Some((new.manifest, refusal.on(&new.object)))
        };
        self.after.items.iter().filter(|_| self.cluster.is_none()).filter(is_other).filter_map(refusal).collect()
    }
}
