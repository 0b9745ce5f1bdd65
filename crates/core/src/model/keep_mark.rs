//! The mark on a PV that storage-gate has changed from `Delete` to `Retain`, and the patches that set and remove it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::keys::KEPT;
use super::{BETA_CLASS_ANNOTATION, Labels, Meta, ObjectRef, Volume};

const VERSION: u32 = 1;
/// In seconds. Even a very new PV is kept this long, unless the whole period is shorter.
const SHORTEST_STAY: i64 = 3600;
/// In bytes. It is limited because a tenant writes the PVC, and the server has every mark in memory.
const MAX_PART: usize = 2048;

/// A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KeepMark {
    version: u32,
    /// We must not delete a copy of the PV that someone created by hand or from a backup.
    volume_uid: String,
    pub claim_uid: String,
    pub namespace_uid: String,
    pub period_seconds: i64,
    #[serde(flatten)]
    pub state: KeepState,
    pub claim: SavedClaim,
}

/// Times are in seconds since 1970.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "camelCase")]
pub enum KeepState {
    /// Someone has asked to delete the PVC. `since` is when storage-gate later saw that the PVC was still bound.
    Deleting { since: Option<i64> },
    /// The PVC is deleted, and the period has started.
    Released { since: i64 },
    /// `restore` has reserved the PV for this PVC.
    Reserved { namespace: String, name: String },
}

/// What we need to create a PVC again, so that the tool that first created it accepts it as its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedClaim {
    pub labels: BTreeMap<String, String>,
    pub annotations: BTreeMap<String, String>,
    /// Null if it was too large.
    pub spec: Value,
}

impl SavedClaim {
    pub fn of(meta: &Meta, spec: &Value) -> Self {
        let spec = if spec.to_string().len() <= MAX_PART { spec.clone() } else { Value::Null };
        Self { labels: ownership(&meta.labels), annotations: ownership(&meta.annotations), spec }
    }
}

/// The entries by which Helm, Flux, Argo CD and selectors recognise their PVC.
fn ownership(entries: &Labels) -> BTreeMap<String, String> {
    const DOMAINS: [&str; 4] = ["app.kubernetes.io", "helm.sh", "toolkit.fluxcd.io", "argocd.argoproj.io"];
    let is_ownership = |key: &str| match key.split_once('/') {
        Some((domain, _)) => key == BETA_CLASS_ANNOTATION || DOMAINS.iter().any(|known| domain.ends_with(known)),
        None => matches!(key, "app" | "release" | "heritage"),
    };
    let (mut room, mut saved) = (MAX_PART, BTreeMap::new());
    for key in entries.keys().filter(|key| is_ownership(key)) {
        let value = entries.get(key).cloned().unwrap_or_default();
        if let Some(left) = room.checked_sub(key.len() + value.len()) {
            room = left;
            saved.insert(key.clone(), value);
        }
    }
    saved
}

impl KeepMark {
    /// A mark for the PVC that the PV is bound to.
    pub fn new(volume: &Volume, claim: SavedClaim, namespace_uid: &str, period_seconds: i64) -> Self {
        Self {
            version: VERSION,
            volume_uid: volume.metadata.uid.clone(),
            claim_uid: volume.claim_uid().to_owned(),
            namespace_uid: namespace_uid.to_owned(),
            period_seconds,
            state: KeepState::Deleting { since: None },
            claim,
        }
    }

    /// The mark as it is written. We do not read a mark of another version, so its PV stays at `Retain`.
    pub fn on(volume: &Volume) -> Option<Self> {
        let text = volume.metadata.annotation(KEPT).filter(|_| volume.has_keep_label())?;
        serde_json::from_str(text).ok().filter(|mark: &Self| mark.version == VERSION)
    }

    /// The mark, unless someone has taken the PV over by hand.
    pub fn in_force_on(volume: &Volume) -> Option<Self> {
        Self::on(volume).filter(|mark| mark.is_in_force(volume))
    }

    pub fn is_in_force(&self, volume: &Volume) -> bool {
        let is_for_claim = volume.spec.claim_ref.as_ref().is_some_and(|to| match &self.state {
            KeepState::Reserved { namespace, name } => (&to.namespace, &to.name) == (namespace, name),
            _ => to.uid == self.claim_uid,
        });
        is_for_claim && volume.is_retained() && self.volume_uid == volume.metadata.uid
    }

    pub fn is_reserved(&self) -> bool {
        matches!(self.state, KeepState::Reserved { .. })
    }

    /// When the period began. Until storage-gate has recorded the start, we assume that it is `now`.
    fn start(&self, now: i64) -> i64 {
        if let KeepState::Released { since } = self.state { since } else { now }
    }

    /// For how many seconds the PV is kept after its PVC is deleted.
    pub fn stay(&self, volume: &Volume, now: i64) -> i64 {
        Self::stay_within(self.period_seconds, volume, self.start(now))
    }

    /// A PV is kept no longer than it has existed, so that short-lived PVs stay cheap.
    pub fn stay_within(period_seconds: i64, volume: &Volume, released: i64) -> i64 {
        let age = volume.metadata.created().map_or(i64::MAX, |created| released.saturating_sub(created));
        period_seconds.min(age.max(SHORTEST_STAY))
    }

    pub fn deadline(&self, volume: &Volume, now: i64) -> i64 {
        self.start(now).saturating_add(self.stay(volume, now))
    }

    /// The merge patch that retains the PV and gives it this mark.
    pub fn setting(&self) -> Value {
        json!({
            "metadata": {"labels": {KEPT: "true"}, "annotations": {KEPT: json!(self).to_string()}},
            "spec": {"persistentVolumeReclaimPolicy": "Retain"},
        })
    }

    pub fn with_state(&self, state: KeepState) -> Self {
        Self { state, ..self.clone() }
    }

    /// The merge patch that removes any mark, and sets this reclaim policy.
    pub fn removing(policy: &str) -> Value {
        json!({
            "metadata": {"labels": {KEPT: null}, "annotations": {KEPT: null}},
            "spec": {"persistentVolumeReclaimPolicy": policy},
        })
    }

    /// The one merge patch that reserves a Released PV for a PVC and cancels its expiry, if it has one.
    pub fn reserving(mark: Option<&Self>, claim: &ObjectRef) -> Value {
        let (namespace, name) = (claim.namespace.clone(), claim.name.clone());
        let to = json!({"namespace": namespace, "name": name, "uid": null, "resourceVersion": null});
        let reserved = mark.map(|mark| mark.with_state(KeepState::Reserved { namespace, name }));
        let mut patch = reserved.map_or_else(|| Self::removing("Retain"), |mark| mark.setting());
        patch["spec"]["claimRef"] = to;
        // With this annotation, Kubernetes may clear the claimRef, and then any PVC could take the data.
        patch["metadata"]["annotations"]["pv.kubernetes.io/bound-by-controller"] = Value::Null;
        patch
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT_1: &str = include_str!("../../../../tests/fixtures/stored/kept-volumes-1.json");
    const DAY: i64 = 86_400;

    fn volumes(text: &str) -> Vec<Volume> {
        serde_json::from_str(text).unwrap()
    }

    #[test]
    fn format_1_opens_whole_in_each_state_and_a_newer_one_is_not_read() {
        let marks = volumes(FORMAT_1).into_iter().map(|volume| {
            let mark = KeepMark::in_force_on(&volume).unwrap();
            let stored: Value = serde_json::from_str(volume.metadata.annotation(KEPT).unwrap()).unwrap();
            assert_eq!(json!(mark), stored);
            mark.state
        });
        let reserved = KeepState::Reserved { namespace: "shop".into(), name: "uploads".into() };
        let released = KeepState::Released { since: 1_798_761_600 };
        assert_eq!(Vec::from_iter(marks), [KeepState::Deleting { since: None }, released, reserved]);
        let newer = volumes(&FORMAT_1.replace(r#"\"version\":1"#, r#"\"version\":2"#));
        assert!(newer.iter().all(|volume| KeepMark::on(volume).is_none()));
    }

    #[test]
    fn a_volume_stays_no_longer_than_it_has_existed_but_at_least_an_hour() {
        let volume = &volumes(FORMAT_1)[0];
        let created = volume.metadata.created().unwrap();
        for (period, age, stay) in [(7 * DAY, 90 * DAY, 7 * DAY), (7 * DAY, DAY, DAY), (7 * DAY, 5, 3600), (60, 5, 60)]
        {
            assert_eq!(KeepMark::stay_within(period, volume, created + age), stay);
        }
    }

    #[test]
    fn only_ownership_marks_are_saved_and_nothing_large() {
        let meta = json!({
            "labels": {"app.kubernetes.io/managed-by": "Helm", "team": "a", "helm.toolkit.fluxcd.io/name": "shop"},
            "annotations": {"meta.helm.sh/release-name": "shop", "helm.sh/long": "x".repeat(5000), "note": "private"},
        });
        let saved = SavedClaim::of(&serde_json::from_value(meta).unwrap(), &json!({"selector": "x".repeat(5000)}));
        let expected = json!({
            "labels": {"app.kubernetes.io/managed-by": "Helm", "helm.toolkit.fluxcd.io/name": "shop"},
            "annotations": {"meta.helm.sh/release-name": "shop"},
            "spec": null,
        });
        assert_eq!(json!(saved), expected);
    }
}
