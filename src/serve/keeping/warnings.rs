//! The warnings for a user who deletes a PVC, or changes or deletes a kept PV.

use serde_json::Value;

use crate::model::keys::{KEEP_DELETED, KEPT};
use crate::model::{KeepMark, KeepState, Kind, Object, ObjectRef, Size, Volume, program, text};
use crate::rules::Command;
use crate::serve::admission::{Review, is_controller};

pub(super) const SWITCHED_OFF: &str = "storage-gate does not keep the PV of this PVC, because the server that \
    answered runs without --keep-deleted.";

/// What became of a deleted PVC's PV.
pub(super) enum VolumeOutcome {
    Kept {
        seconds: i64,
        /// `false` if an earlier request has marked it.
        is_new: bool,
        /// A period on the namespace or the class that is not a duration.
        bad_wish: Option<String>,
    },
    OverLimit(Size),
    /// The attempts go on after the answer.
    Late,
    /// The PVC was deleted before an attempt succeeded.
    TooLate,
    Failed {
        is_forbidden: bool,
    },
}

/// `subject` is the PVC, or the PV where the reader may not know of the PVC.
pub(super) fn of_deletion(subject: &ObjectRef, volume: &str, outcome: &VolumeOutcome, is_dry_run: bool) -> String {
    let id = ObjectRef::new(Kind::PersistentVolume, "", volume);
    let rescue = format!("While a pod still uses the PVC, this command saves the data: {}", Command::retain(volume));
    match outcome {
        VolumeOutcome::Kept { seconds, bad_wish, .. } => {
            let typo = bad_wish.as_ref().map(|wish| {
                format!(" It ignores {KEEP_DELETED}: {}, which is not a duration such as 12h.", text::quoted(wish))
            });
            format!(
                "storage-gate {} the data of the {subject} for {}.{} To get it back: {}",
                if is_dry_run { "would keep" } else { "keeps" },
                text::period(*seconds),
                typo.unwrap_or_default(),
                Command::ours("restore", &id, [])
            )
        }
        VolumeOutcome::OverLimit(most) => format!(
            "storage-gate does not keep the data of the {subject}, because the kept PVs of its namespace would take \
            more than {most} (keepDeletedMaxSize). {rescue}"
        ),
        VolumeOutcome::Late => {
            format!("storage-gate could not keep the data of the {subject} in time, and is still trying. {rescue}")
        }
        VolumeOutcome::TooLate => {
            format!(
                "storage-gate could not keep the data of the {subject}, because Kubernetes finished the deletion first."
            )
        }
        VolumeOutcome::Failed { is_forbidden } => {
            let cause = if *is_forbidden { "the API server forbids it" } else { "requests to the API server failed" };
            format!("storage-gate could not keep the data of the {subject}, because {cause}. {rescue}")
        }
    }
}

/// For an update or a deletion of a kept PV.
pub(super) fn of_volume(review: &Review<'_>) -> Option<String> {
    let stored = Object::from_json(Kind::PersistentVolume, review.stored_json()?).ok()?;
    let (id, volume) = (stored.reference(), stored.as_a::<Volume>()?);
    let mark = KeepMark::in_force_on(volume).filter(|_| !is_controller(review))?;
    let restore = |flag| Command::ours("restore", &id, [flag]);
    if review.is_deletion() {
        let disk = volume.spec.csi.as_ref().map(|csi| {
            format!(
                " Its driver is {}, and its handle is {}.",
                text::quoted(&csi.driver),
                text::quoted(&csi.volume_handle)
            )
        });
        return Some(format!(
            "Deleting the {id} does not delete its disk, because storage-gate has set it to Retain. Delete the disk in \
            your storage system.{} `{}` deletes a kept PV together with its disk.",
            disk.unwrap_or_default(),
            program::command("restore --discard"),
        ));
    }
    let [old, new] = review.whole_objects()?;
    let changed = Object::decode(Kind::PersistentVolume, &new).ok()?;
    let at = |object: &'_ Value, field| object["metadata"][field].clone();
    // Sidecars change only finalizers, and whoever changes the mark knows of it.
    let is_informed = at(&old, "finalizers") != at(&new, "finalizers")
        || changed.meta().annotation(KEPT) != volume.metadata.annotation(KEPT);
    if is_informed || KeepMark::in_force_on(changed.as_a()?).is_none() {
        return None;
    }
    let now = crate::clock::now();
    let plan = match mark.state {
        KeepState::Released { .. } => format!("deletes it at {}", text::time(mark.deadline(volume, now))),
        KeepState::Deleting { .. } => {
            format!("deletes it {} after its PVC is deleted", text::period(mark.stay(volume, now)))
        }
        KeepState::Reserved { .. } => "sets it back to Delete once it is bound".into(),
    };
    Some(format!(
        "storage-gate keeps the {id} only for a while, and {plan}. Setting Retain does not change that. To keep it \
        permanently: {}",
        restore("--keep")
    ))
}
