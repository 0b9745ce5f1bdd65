//! `--keep` and `--discard`: the two ways to end a PV's period without restoring it.

use serde_json::json;

use super::claim_note;
use super::survey::Found;
use crate::action::Action;
use crate::model::KeepMark;
use crate::rules::Command;

pub fn keep(volumes: &[&Found<'_>], action: &mut Action) {
    for found in volumes {
        let text = format!("Keep {} at Retain permanently", found.describe());
        let mut patch = KeepMark::removing("Retain");
        if let Some(mark) = &found.mark {
            claim_note::write(Some(mark.claim.clone()), found.volume.claim_uid(), &mut patch);
        }
        found.patch(text, patch, action);
    }
}

pub fn discard(volumes: &[&Found<'_>], action: &mut Action) {
    for (found, mark) in volumes.iter().filter_map(|found| Some((found, found.mark.as_ref()?))) {
        let mut patch = KeepMark::removing("Delete");
        // With the deleted PVC's UID, a reserved PV is Released again.
        patch["spec"]["claimRef"] = json!({"uid": mark.claim_uid});
        let text = format!("Delete {} and its data, by setting it to Delete", found.describe());
        found.patch(text, patch, action);
    }
    if action.has_steps() {
        action.notes.push("This cannot be undone.".into());
        let inventory = Command::our("volumes").with(["--unused"]);
        action
            .afterwards
            .push(format!("The driver deletes each disk and then its PV. To see what is left: {inventory}"));
    }
}
