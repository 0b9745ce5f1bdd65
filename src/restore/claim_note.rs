//! Saves the PVC that `--create` needs, on a PV that does not have the webhook's mark to store it in.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::model::keys::CLAIM_ANNOTATION;
use crate::model::{SavedClaim, Volume};

const VERSION: u32 = 1;

/// A stored format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Note {
    version: u32,
    /// The note is valid only while `claimRef` has this UID, which is empty for a reservation.
    claim_uid: String,
    claim: SavedClaim,
}

pub fn read(volume: &Volume) -> Option<SavedClaim> {
    let note: Note = serde_json::from_str(volume.metadata.annotation(CLAIM_ANNOTATION)?).ok()?;
    (note.version == VERSION && note.claim_uid == volume.claim_uid()).then_some(note.claim)
}

/// Has the merge patch write the note, or remove an outdated one.
pub fn write(claim: Option<SavedClaim>, claim_uid: &str, patch: &mut Value) {
    let note = claim.map(|claim| json!(Note { version: VERSION, claim_uid: claim_uid.to_owned(), claim }).to_string());
    patch["metadata"]["annotations"][CLAIM_ANNOTATION] = note.into();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_opens_whole_until_the_volume_is_bound() {
        let mut stored: Value =
            serde_json::from_str(include_str!("../../tests/fixtures/stored/noted-volume-1.json")).unwrap();
        let (saved, mut patch) = (read(&Volume::deserialize(&stored).unwrap()), json!({}));
        assert_eq!(saved.as_ref().unwrap().annotations["meta.helm.sh/release-name"], "shop");
        write(saved, "", &mut patch);
        assert_eq!(patch["metadata"]["annotations"], stored["metadata"]["annotations"]);
        stored["spec"]["claimRef"]["uid"] = "later".into();
        assert_eq!(read(&Volume::deserialize(&stored).unwrap()), None);
    }
}
