//! Sets PVs to `Retain` while a deletion could reach them, and puts their policy back where that is safe.
//!
//! The same patch marks the PV, so that a later run on any machine can tell our `Retain` from the user's.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::console::say;
use super::objects::{Failure, Live, Objects, Target};
use crate::model::keys::RETAINED_ANNOTATION;
use crate::model::{Claim, KeepMark, Kind, ObjectRef, Volume, Workload};

/// A stored format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Mark {
    version: u32,
    policy: String,
    claim_uid: String,
}

const MARK_VERSION: u32 = 1;

/// A PV of a StatefulSet that Kubernetes would delete with its PVC.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guard {
    pub(super) volume: Target,
    claim: Target,
    /// The policy that the user gave it.
    pub(super) policy: String,
    set: ObjectRef,
}

fn mark_of(volume: &Volume) -> Option<Mark> {
    let mark: Mark = serde_json::from_str(volume.metadata.annotation(RETAINED_ANNOTATION)?).ok()?;
    (mark.version == MARK_VERSION).then_some(mark)
}

impl Guard {
    /// `None` for a PV that the user retains, or that is Released and does not have our mark.
    pub fn of(live: &Live, set: &ObjectRef) -> Option<Self> {
        let volume = live.object.as_a::<Volume>()?;
        let to = volume.spec.claim_ref.as_ref()?;
        let (policy, uid) = match mark_of(volume) {
            Some(mark) if volume.is_retained() => (mark.policy, mark.claim_uid),
            _ if volume.is_released() || to.uid.is_empty() => return None,
            // The webhook could put `Delete` back at any moment.
            _ if KeepMark::in_force_on(volume).is_some() => ("Delete".into(), to.uid.clone()),
            _ if volume.is_retained() => return None,
            _ => (volume.spec.persistent_volume_reclaim_policy.clone(), to.uid.clone()),
        };
        let claim = Target { id: ObjectRef::new(Kind::PersistentVolumeClaim, &to.namespace, &to.name), uid };
        Some(Self { volume: live.target(), claim, policy, set: set.clone() })
    }

    /// Whether an earlier run has retained this PV, and has yet to put its policy back.
    pub fn is_pending_on(live: &Live) -> bool {
        live.object.as_a().is_some_and(|volume: &Volume| volume.is_retained() && mark_of(volume).is_some())
    }

    /// The patch that retains the PV, and gives it this mark in place of the webhook's.
    pub(super) fn retaining(&self) -> Value {
        let mark =
            json!(Mark { version: MARK_VERSION, policy: self.policy.clone(), claim_uid: self.claim.uid.clone() });
        let mut patch = KeepMark::removing("Retain");
        patch["metadata"]["annotations"][RETAINED_ANNOTATION] = mark.to_string().into();
        patch
    }

    pub(super) async fn restore(&self, objects: &Objects) -> Result<(), Failure> {
        let Some(live) = objects.find(&self.volume).await? else { return Ok(()) };
        let Some(volume) = live.object.as_a::<Volume>().filter(|volume| mark_of(volume).is_some()) else {
            return Ok(());
        };
        let mut patch = json!({"metadata": {"annotations": {RETAINED_ANNOTATION: null}}});
        if volume.is_retained() {
            match self.doubt(volume, objects).await? {
                None => patch["spec"] = json!({"persistentVolumeReclaimPolicy": self.policy}),
                Some(doubt) => say(format!(
                    "The {} stays at Retain and keeps its data, because {doubt}. Its PVC was the {}.",
                    self.volume.id, self.claim.id
                )),
            }
        }
        objects.patch(&live, patch, false).await
    }

    /// Why the old policy could cost the data.
    async fn doubt(&self, volume: &Volume, objects: &Objects) -> Result<Option<&'static str>, Failure> {
        // The PVC is read last, as the controller marks it before it deletes the pod.
        let set = objects.get(&self.set).await?;
        if let Some(set) = &set
            && self.is_being_scaled_away(set, objects).await?
        {
            return Ok(Some("its StatefulSet is scaling down, which deletes the PVC"));
        }
        let Some(claim) = objects.find(&self.claim).await? else { return Ok(Some("its PVC was deleted")) };
        let staying = set.filter(|set| !set.is_being_deleted()).map(|set| set.meta().uid.clone());
        let is_going = |owner: &Value| match owner["kind"].as_str() {
            Some("Pod") => true,
            Some("StatefulSet") => owner["uid"].as_str() != staying.as_deref(),
            _ => false,
        };
        let is_bound = volume.status.phase == "Bound"
            && volume.spec.claim_ref.as_ref().is_some_and(|to| to.uid == self.claim.uid)
            && claim.object.as_a().is_some_and(Claim::is_bound);
        Ok(if claim.is_being_deleted() || claim.items("/metadata/ownerReferences").iter().any(is_going) {
            Some("its PVC is being deleted")
        } else {
            (!is_bound).then_some("it is not bound to its PVC")
        })
    }

    /// Whoever applied the StatefulSet while it was gone may have given it fewer replicas.
    async fn is_being_scaled_away(&self, set: &Live, objects: &Objects) -> Result<bool, Failure> {
        let ordinal = Claim::split_name(&self.claim.id.name).map(|(_, ordinal)| ordinal);
        let is_surplus =
            |ordinal: &usize| set.object.as_a().is_some_and(|set: &Workload| !set.ordinals().contains(ordinal));
        let deletes = set.json["spec"]["persistentVolumeClaimRetentionPolicy"]["whenScaled"] == "Delete";
        let Some(ordinal) = ordinal.filter(|ordinal| deletes && is_surplus(ordinal)) else { return Ok(false) };
        let pod = ObjectRef::new(Kind::Pod, &self.set.namespace, &format!("{}-{ordinal}", self.set.name));
        Ok(objects.get(&pod).await?.is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Object;

    #[test]
    fn a_mark_of_format_1_gives_the_old_policy_and_claim() {
        let json: Value =
            serde_json::from_str(include_str!("../../tests/fixtures/stored/retained-volume-1.json")).unwrap();
        let live = Live { object: Object::decode(Kind::PersistentVolume, &json).unwrap(), json };
        let guard = Guard::of(&live, &ObjectRef::new(Kind::StatefulSet, "shop", "db")).unwrap();
        assert_eq!((&*guard.policy, &*guard.claim.uid), ("Delete", "5d0e7c52-3f6b-4c55-9a51-0c1f6a3d8e21"));
    }
}
