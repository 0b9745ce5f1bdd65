//! Advice for an object that Helm, Flux or Argo CD manages. They undo a change made in the cluster, or fail on it.

use crate::rules::edit::{self, mark_at};
use crate::rules::prelude::*;
use crate::rules::{Change, Repair};

/// Removes the patches that the manager would undo from the fix, and says where to make those changes instead.
pub fn lasting(fix: Fix, cx: &Context<'_>) -> Fix {
    lasting_under(fix, |object| object.meta().manager(), cx)
}

pub fn lasting_under(mut fix: Fix, manager_of: impl Fn(&Object) -> Option<ObjectRef>, cx: &Context<'_>) -> Fix {
    let elsewhere = |command: &Command| {
        let Repair { subject, change: Change::Patch(edits), .. } = command.repair.as_deref()? else { return None };
        let stored = cx.cluster.for_advice().ask(&Query::key(subject.kind, &subject.namespace, &subject.name));
        let object = stored.objects().first()?;
        let manager = manager_of(object).filter(|manager| !would_last(edits, object.meta(), manager))?;
        // The manager is not named, as a tenant may read this.
        let place = match manager.kind {
            Kind::Kustomization => "the repository that Flux applies it from",
            Kind::Application => "the repository or the values that Argo CD applies it from",
            _ => "the chart or the values of its Helm release",
        };
        Some(format!("{} for the {subject}, in {place}", edit::listed(edits)))
    };
    let mut moved = Vec::new();
    fix.commands.retain(|command| elsewhere(command).map(|advice| moved.push(advice)).is_none());
    match (moved.is_empty(), fix.commands.is_empty()) {
        (true, _) => fix,
        (_, true) => Fix { summary: format!("{}: {}.", fix.summary, moved.join("; ")), ..fix },
        _ => fix.or(format!("Also {}.", moved.join("; "))),
    }
}

/// Helm and Argo CD leave a label or annotation alone that they did not write. Flux removes everything that kubectl
/// added.
pub fn would_last(edits: &[Edit], object: &Meta, manager: &ObjectRef) -> bool {
    let is_new_mark = |edit: &Edit| match edit {
        Edit::Set { path, .. } => mark_at(path).is_some_and(|(map, key)| {
            if map == "labels" { object.label(key) } else { object.annotation(key) }.is_none()
        }),
        _ => false,
    };
    manager.kind != Kind::Kustomization && edits.iter().all(is_new_mark)
}
