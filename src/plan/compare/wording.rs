//! The sentences of a row: why a PVC is deleted, and the safe way to make the change.

use super::apps::Apps;
use super::fate::{Cause, Event};
use crate::model::{ARGO_SYNC_OPTIONS, Applier, HELM_POLICY};
use crate::prelude::*;
use crate::rules::Command;
use crate::rules::deletion::{Kept, Reinstall};

pub const PVC: &str = "the PVC";
pub const COPY_TO_NEW: &str = "Undo the change. To use other storage, add a PVC with another name, copy the data with \
    pv-migrate, and then mount the new PVC.";

fn capitalised(words: &str) -> String {
    words.strip_prefix("the ").map_or_else(|| words.to_owned(), |rest| format!("The {rest}"))
}

pub fn if_needed(guard: &str) -> String {
    let (first, rest) = guard.split_at_checked(1).unwrap_or_default();
    format!("If you still need the data, {}{rest}", first.to_lowercase())
}

impl Cause {
    /// `subject` is the object that is deleted, as in "the PVC".
    pub fn story(&self, subject: &str) -> String {
        let Some(by) = self.by.as_deref() else {
            return format!(
                "{} is no longer in the files, so a prune or `kubectl delete` deletes it.",
                capitalised(subject)
            );
        };
        let deletes = match by {
            Applier::Kustomization(_) => "Flux prunes it",
            Applier::ArgoCd(_) => "Argo CD prunes it",
            Applier::ApplicationSet { .. } => "Argo CD deletes it",
            Applier::Helm(_) | Applier::HelmRelease(_) => "Helm deletes it",
        };
        // Helm does not check who manages an object now.
        let race = |new: &String| match by.is_helm() {
            true => format!(", even if the {new} has taken it over"),
            false => format!(", unless the {new} takes it over first"),
        };
        let race = self.taken_by.as_ref().map(race).unwrap_or_default();
        match &self.event {
            Event::Dropped { stops_pruning, is_suspended } => {
                let when = if *is_suspended { " once it is resumed" } else { "" };
                let late =
                    if *stops_pruning { " The change also turns pruning off, but that can come too late." } else { "" };
                format!("The {by} no longer has {subject}, so {deletes}{when}{race}.{late}")
            }
            Event::Removed(outer) => {
                let first = match outer.by {
                    Some(_) => outer.story(&format!("the {by}")),
                    None => format!("The {by} is removed."),
                };
                let how = if by.is_helm() { "The uninstall" } else { "That" };
                format!("{first} {how} deletes {subject}{race}.")
            }
            Event::Reinstalled(Reinstall { what, old, new, .. }) => format!(
                "The {what} of the {by} changes from {} to {}, so Flux uninstalls the release first. That deletes {subject}.",
                quoted(old),
                quoted(new)
            ),
            Event::Remediated => format!(
                "Kubernetes refuses a part of the upgrade, and the {by} then uninstalls the release. That deletes \
                 {subject}."
            ),
        }
    }

    /// How to keep the object. `stored` is its name, if kubectl knows its kind.
    pub fn guard(&self, subject: &str, stored: Option<&ObjectRef>) -> String {
        let annotate = |mark: &str, tool: &str, other: String| {
            format!(
                "First add the annotation {mark} to {subject}{other}, and let {tool} apply that before this change."
            )
        };
        let is_removed = matches!(self.event, Event::Removed(_));
        match (self.by.as_deref(), &self.event) {
            (Some(by), Event::Removed(outer))
                if self.taken_by.is_none()
                    && outer.is_move()
                    && !matches!(outer.by.as_deref(), Some(Applier::ApplicationSet { .. })) =>
            {
                outer.guard(&format!("the {by}"), None)
            }
            (_, Event::Reinstalled(Reinstall { what, old, .. })) => format!(
                "Keep the {what} {}. If it must change, first make the chart give {subject} the annotation \
                 {HELM_POLICY}: keep, and deploy that.",
                quoted(old)
            ),
            (_, Event::Remediated) => {
                "Undo the refused change, and set upgrade.remediation.strategy to rollback.".into()
            }
            (Some(Applier::Kustomization(_)), _) => {
                let setting = if is_removed { "deletionPolicy: Orphan" } else { "prune: false" };
                let other = self.taken_by.as_ref().map(|_| format!(", or set {setting} on the old Kustomization"));
                annotate("kustomize.toolkit.fluxcd.io/prune: disabled", "Flux", other.unwrap_or_default())
            }
            (Some(Applier::ArgoCd(_) | Applier::ApplicationSet { .. }), _) => {
                annotate(&format!("{ARGO_SYNC_OPTIONS}: Prune=false,Delete=false"), "Argo CD", String::new())
            }
            (Some(_), _) if let Some(id) = stored.filter(|_| !is_removed) => {
                format!("First run `{}`, so that Helm keeps {subject}.", Command::annotate(id, HELM_POLICY, "keep"))
            }
            (Some(_), _) => format!(
                "First make the chart give {subject} the annotation {HELM_POLICY}: keep, and deploy that. An uninstall \
                 ignores the annotation if kubectl added it."
            ),
            (None, _) => format!("Keep {subject} in the files."),
        }
    }
}

/// Why the object is kept. The text follows the word "as".
pub fn why_kept(by: Option<&Applier>, kept: Kept) -> String {
    match (kept, by) {
        (Kept::Mark(mark), None) => format!("it has {mark}, if the tool that applies it reads that mark"),
        (Kept::Mark(mark), _) => format!("it has {mark}"),
        (Kept::Setting(setting), Some(by)) => format!("the {by} {setting}"),
        (Kept::Setting(setting), None) => format!("the tool that applies it {setting}"),
    }
}

impl Apps<'_> {
    /// What the apps do afterwards, with a space before it.
    pub fn story(&self) -> String {
        let name = |id: &ObjectRef| text::qualified(&id.namespace, &id.name);
        match (self.leaving, &self.replacement, self.still_mounting) {
            (Some(app), Some(new), _) => format!(" The {} starts on the new PVC {}.", app.shown(), name(new)),
            (None, Some(new), _) => format!(" The new PVC {} does not get its data.", name(new)),
            (leaving, _, Some(app)) if leaving.is_none() || !app.is_job() => {
                format!(" The {} still mounts it.", app.shown())
            }
            (Some(app), ..) => format!(" The {} stays, and no longer mounts it.", app.shown()),
            _ if self.are_known && !self.stay => " Its app is removed too.".into(),
            _ => String::new(),
        }
    }

    /// How to get the data to the apps, once the PVC is safe. It starts in lower case.
    pub fn advice(&self, claim: &ObjectRef) -> Option<&'static str> {
        match &self.replacement {
            Some(new) if new.namespace != claim.namespace => {
                Some("copy the data to the new namespace with pv-migrate.")
            }
            Some(_) if self.is_fixed => Some("copy the data to the new PVC with pv-migrate."),
            Some(_) => Some(
                "make the app mount the old PVC (in a chart, often with existingClaim), or copy the data to the new \
                 PVC with pv-migrate.",
            ),
            None => None,
        }
    }
}
