//! What `doctor` reads beyond the model of an object that is in the middle of something: a resize, a snapshot, a
//! rollout, a deletion, or a node's outage.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::model::{Claim, Kind, Object, ObjectRef, VolumeSnapshot, unix_seconds};

#[derive(Default)]
pub struct Unsettled(BTreeMap<ObjectRef, Progress>);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Progress {
    metadata: Metadata,
    pub status: Option<Status>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    creation_timestamp: Option<String>,
    finalizers: Vec<String>,
    managed_fields: Vec<Write>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Write {
    time: Option<String>,
}

/// The fields of all these kinds.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    conditions: Vec<TimedCondition>,
    /// Of a PVC.
    pub modify_volume_status: Option<Modification>,
    pub allocated_resource_statuses: BTreeMap<String, String>,
    /// Of a snapshot.
    pub creation_time: Option<String>,
    /// Of a StatefulSet.
    pub update_revision: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Modification {
    pub status: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TimedCondition {
    r#type: String,
    status: String,
    pub message: String,
    last_transition_time: Option<String>,
}

impl TimedCondition {
    pub fn is_true(&self) -> bool {
        self.status == "True"
    }

    pub fn since(&self) -> Option<i64> {
        unix_seconds(self.last_transition_time.as_deref()?)
    }
}

pub fn condition<'a>(conditions: &'a [TimedCondition], r#type: &str) -> Option<&'a TimedCondition> {
    conditions.iter().find(|condition| condition.r#type == r#type)
}

impl Progress {
    /// The condition, if it is true.
    pub fn met(&self, r#type: &str) -> Option<&TimedCondition> {
        condition(&self.status.as_ref()?.conditions, r#type).filter(|condition| condition.is_true())
    }

    /// Since when a node has not been ready.
    pub fn unready_since(&self) -> Option<i64> {
        condition(&self.status.as_ref()?.conditions, "Ready")?.since()
    }

    /// How far a PVC's resize has come, such as `NodeResizeInfeasible`.
    pub fn resize_state(&self) -> Option<&str> {
        self.status.as_ref()?.allocated_resource_statuses.get("storage").map(String::as_str)
    }

    pub fn finalizers(&self) -> impl Iterator<Item = &str> + Clone {
        self.metadata.finalizers.iter().map(String::as_str)
    }

    /// When anyone last changed the object.
    pub fn changed(&self) -> i64 {
        let writes = self.metadata.managed_fields.iter().map(|write| &write.time);
        let times = writes.chain([&self.metadata.creation_timestamp]).flatten();
        times.filter_map(|time| unix_seconds(time)).max().unwrap_or_default()
    }
}

impl Unsettled {
    /// Skips an object with nothing in progress. Returns whether the object could be decoded.
    pub fn add(&mut self, object: &Object, json: &str) -> bool {
        let is_deleted = object.meta().deletion_timestamp.is_some();
        let is_short = object.as_a().is_some_and(|claim: &Claim| claim.status.capacity().is_below(claim.size()));
        let may_be_unsettled = match object.kind {
            Kind::PersistentVolumeClaim => {
                is_deleted || is_short || object.as_a().and_then(Claim::attributes_class).is_some()
            }
            Kind::PersistentVolume => is_deleted,
            kind => matches!(kind, Kind::VolumeSnapshot | Kind::Node | Kind::StatefulSet),
        };
        if !may_be_unsettled {
            return true;
        }
        let Ok(progress) = serde_json::from_str::<Progress>(json) else { return false };
        let is_at_rest = progress.status.as_ref().is_some_and(|status| match object.kind {
            Kind::PersistentVolumeClaim => !is_deleted && !is_short && status.modify_volume_status.is_none(),
            Kind::VolumeSnapshot => {
                !is_deleted && object.as_a().is_some_and(|snapshot: &VolumeSnapshot| snapshot.status.ready_to_use)
            }
            Kind::Node => condition(&status.conditions, "Ready").is_none_or(TimedCondition::is_true),
            _ => false,
        });
        self.0.extend((!is_at_rest).then(|| (object.reference(), progress)));
        true
    }

    pub fn get(&self, id: &ObjectRef) -> Option<&Progress> {
        self.0.get(id)
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (&ObjectRef, &Progress)> {
        self.0.iter().filter(move |(id, _)| id.kind == kind)
    }
}
