//! Where to change a stored object so that the change lasts: in the cluster, or where its manager takes it from.

use super::analysis::Analysis;
use crate::doctor::problem::Remedy;
use crate::model::{FieldPath, Kind, Object, ObjectRef, text};
use crate::rules::shared::ownership::would_last;
use crate::rules::{Change, Command, Edit, Repair};

impl Analysis<'_> {
    /// The Kustomization, Application, HelmRelease, HelmChart or Helm release that applies the object.
    pub fn manager_of(&self, object: &Object) -> Option<ObjectRef> {
        let (meta, application) = (object.meta(), || self.facts.applications.of(object).cloned());
        let installer = || self.owners.release_of(meta).filter(|release| release.kind.syncs());
        meta.kustomization().or_else(application).or_else(installer).or_else(|| meta.manager())
    }

    /// A sentence to append, or nothing for an object that nothing manages.
    pub fn where_to_change(&self, object: &Object) -> String {
        let place = match (self.manager_of(object), object.meta().controller()) {
            (Some(manager), _) => place_of(&manager),
            (None, Some(owner)) => {
                format!("the {} {}, which controls it", text::printable(&owner.kind), text::quoted(&owner.name))
            }
            (None, None) => return String::new(),
        };
        format!(" Make the change in {place}.")
    }

    /// An edit that only the user can make.
    pub fn edit(&self, id: &ObjectRef, advice: &str) -> Remedy {
        let object = self.object(id);
        let place = object.as_ref().map(|object| self.where_to_change(object)).unwrap_or_default();
        match object.and_then(|object| object.meta().kustomization()) {
            Some(parent) => Remedy::refetch(format!("{advice}{}, then:", place.trim_end_matches('.')), &parent),
            None if place.is_empty() => Remedy::new(advice, [Command::on("edit", id)]),
            None => Remedy::new(format!("{advice}{place}"), []),
        }
    }

    pub fn patch(&self, object: &Object, edits: Vec<Edit>, advice: &str) -> Remedy {
        match self.manager_of(object).is_none_or(|manager| would_last(&edits, object.meta(), &manager)) {
            true => Remedy::new(advice, [Command::patch(&object.reference(), edits)]),
            false => self.edit(&object.reference(), advice),
        }
    }

    /// For fields that cannot be edited. `by_hand` has those whose right value only the user knows.
    pub fn replace(&self, object: &Object, edits: Vec<Edit>, by_hand: &[&FieldPath], advice: &str) -> Remedy {
        let (id, manager) = (object.reference(), self.manager_of(object));
        // A replacement that differs from the repository would fail the next sync, or be deleted by one that forces.
        if let Some(manager) = manager.as_ref().filter(|manager| manager.kind.syncs()) {
            let advice = format!(
                "{advice}\nFirst make the change in {}. Then this deletes the stored one, and the next sync creates it again:",
                place_of(manager)
            );
            return Remedy::new(advice, [Command::repairing(Repair::new(&id, Change::Remove))]);
        }
        let source = manager.map_or("its manifest".into(), |release| place_of(&release));
        let fields: Vec<_> = by_hand.iter().map(ToString::to_string).collect();
        let how = match fields.is_empty() {
            true => "This replaces it".into(),
            false => format!("This opens it for you to fix {}, and replaces it", fields.join(", ")),
        };
        let if_forced =
            if id.kind == Kind::PersistentVolumeClaim { ", and a forced one can delete the PVC" } else { "" };
        let advice =
            format!("{advice}\nMake the same change in {source}, or the next upgrade fails{if_forced}. {how}:");
        let change = Change::Replace { edits, opens_editor: !by_hand.is_empty() };
        Remedy::new(advice, [Command::repairing(Repair::new(&id, change))])
    }
}

fn place_of(manager: &ObjectRef) -> String {
    match manager.kind {
        Kind::Kustomization => format!("the repository that {manager} applies"),
        Kind::Application => format!("the repository or the values of {manager}"),
        _ => format!("the chart or the values of the {manager}"),
    }
}
