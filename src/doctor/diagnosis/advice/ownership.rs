//! Where to change a stored object so that the change lasts: in the cluster, or in the source of its manager.

use crate::doctor::diagnosis::analysis::Analysis;
use crate::model::{FieldPath, Kind, Object, ObjectRef, text};
use crate::rules::shared::ownership::would_last;
use crate::rules::{Change, Command, Edit, Fix, Repair};

impl Analysis<'_> {
    /// `None` if nothing manages the object.
    fn place_to_change(&self, object: &Object) -> Option<String> {
        self.owners.manager_of(object).map(|manager| place_of(&manager)).or_else(|| {
            let owner = object.meta().controller()?;
            Some(format!("the {} {}, which controls it", text::printable(&owner.kind), text::quoted(&owner.name)))
        })
    }

    /// A sentence to append, or an empty string.
    pub fn where_to_change(&self, id: &ObjectRef) -> String {
        let place = self.object(id).and_then(|object| self.place_to_change(&object));
        place.map(|place| format!(" Make the change in {place}.")).unwrap_or_default()
    }

    /// An edit that only the user can make.
    pub fn edit(&self, id: &ObjectRef, advice: &str) -> Fix {
        let object = self.object(id);
        let Some(place) = object.as_ref().and_then(|object| self.place_to_change(object)) else {
            return Fix::run(advice, [Command::on("edit", id)]);
        };
        match object.and_then(|object| object.meta().kustomization()) {
            Some(parent) => {
                Fix::run(format!("{advice} Make the change in {place}, then:"), [Command::refetch(&parent)])
            }
            None => Fix::new(format!("{advice} Make the change in {place}.")),
        }
    }

    pub fn patch(&self, object: &Object, edits: Vec<Edit>, advice: &str) -> Fix {
        match self.owners.manager_of(object).is_none_or(|manager| would_last(&edits, object.meta(), &manager)) {
            true => Fix::run(advice, [Command::patch(&object.reference(), edits)]),
            false => self.edit(&object.reference(), advice),
        }
    }

    /// For fields that cannot be edited. `by_hand` lists the fields whose right value only the user knows.
    pub fn replace(&self, object: &Object, edits: Vec<Edit>, by_hand: &[&FieldPath], advice: &str) -> Fix {
        let (id, manager) = (object.reference(), self.owners.manager_of(object));
        // If the replacement differed from the repository, the next sync would fail, or a forced sync would delete it.
        if let Some(manager) = manager.as_ref().filter(|manager| manager.kind.syncs()) {
            let advice = format!(
                "{advice}\nFirst make the change in {}. Then this command deletes the stored object, and the next sync \
                 creates it again:",
                place_of(manager)
            );
            return Fix::run(advice, [Command::repairing(Repair::new(&id, Change::Remove))]);
        }
        let source = manager.map_or("its manifest".into(), |release| place_of(&release));
        let fields: Vec<_> = by_hand.iter().map(ToString::to_string).collect();
        let how = match fields.is_empty() {
            true => "This command replaces the object".into(),
            false => format!(
                "This command opens an editor for you to fix {}, and then replaces the object",
                fields.join(", ")
            ),
        };
        let if_forced =
            if id.kind == Kind::PersistentVolumeClaim { ". A forced upgrade can delete the PVC" } else { "" };
        let advice =
            format!("{advice}\nMake the same change in {source}, or the next upgrade fails{if_forced}. {how}:");
        let change = Change::Replace { edits, opens_editor: !by_hand.is_empty() };
        Fix::run(advice, [Command::repairing(Repair::new(&id, change))])
    }
}

fn place_of(manager: &ObjectRef) -> String {
    match manager.kind {
        Kind::Kustomization => format!("the repository that {manager} applies"),
        Kind::Application => format!("the repository or the values of {manager}"),
        _ => format!("the chart or the values of the {manager}"),
    }
}
