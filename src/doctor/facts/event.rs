//! The warning Events that explain why something is stuck: from provisioners, from storage-gate, and from Kubernetes
//! about storage.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use crate::cluster::events::is_write_conflict;
use crate::cluster::gate_protocol::{
    CHANGE_REFUSED, DENIED, HELD, HELM_RELEASE_ANNOTATION, REPORTER, RULES_ANNOTATION,
};
use crate::doctor::quote;
use crate::model::{Kind, Meta, ObjectRef, unix_seconds};
use crate::rules::{self, Rule};

const VOLUME_CONTROLLER: &str = "persistentvolume-controller";
/// If an error was last seen this long before another error, we assume that it is over.
pub const OUTDATED_SECONDS: i64 = 600;
const LONGEST_PASSING_SECONDS: i64 = 120;

#[derive(Default)]
pub struct WarningEvents {
    /// The newest error, by namespace and then by the PVC's UID. So a PVC that was created again has no old errors.
    claim_errors: HashMap<String, HashMap<String, ClaimError>>,
    /// The newest for each object.
    pub refusals: BTreeMap<ObjectRef, Refusal>,
    /// The newest for each stored object: why Kubernetes would refuse a change to it.
    pub explanations: BTreeMap<ObjectRef, Refusal>,
    /// The newest of each sort. A pod has one for each volume that cannot be mounted.
    error_events: HashMap<(ObjectRef, Reason), Vec<ErrorEvent>>,
}

/// What failed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reason {
    /// A workload's pod or PVC, or the PVC of a pod's ephemeral volume.
    Create,
    Update,
    Attach,
    Mount,
    /// Older kubelets say this between the errors that have the cause.
    MountTimeout,
    Sandbox,
    Resize,
    Modify,
    Delete,
    Evict,
}

pub struct ErrorEvent {
    /// Empty if the Event is about a Deployment's ReplicaSet.
    uid: String,
    pub first: i64,
    pub time: i64,
    /// It may repeat parameters and mount options.
    pub message: String,
}

impl ErrorEvent {
    /// The newest Event wins. But a driver that is still busy with a failing attempt says only that it is busy, which
    /// hides the cause. That Event ranks lower.
    fn rank(&self) -> i64 {
        let is_echo = self.message.contains("code = Aborted") && self.message.contains("already exists");
        self.time - if is_echo { OUTDATED_SECONDS } else { 0 }
    }

    /// A busy kubelet is late with its first read of a Secret or ConfigMap, and gets it on the next attempt.
    fn is_passing(&self) -> bool {
        let is_late =
            ["secret", "configmap"].iter().any(|kind| self.message.contains(&format!("failed to sync {kind} cache")));
        is_late && self.time - self.first < LONGEST_PASSING_SECONDS
    }
}

/// The PersistentVolume, or the pod's own volume, that an error of attaching or mounting is about.
pub fn volume_named_in(error: &str) -> Option<&str> {
    let (_, rest) = error.split_once("for volume \"").or_else(|| error.split_once("for volumeMount \""))?;
    rest.split('"').next()
}

pub struct ClaimError {
    pub claim: String,
    pub time: i64,
    /// `REASON: MESSAGE`, which may repeat the class's parameters.
    pub text: String,
    /// False if the error is from Kubernetes' own volume controller.
    pub is_from_provisioner: bool,
}

/// The webhook denied an object, or held it so that Helm retries.
pub struct Refusal {
    pub time: i64,
    pub note: String,
    pub rules: Vec<&'static Rule>,
    pub helm_release: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    metadata: Meta,
    involved_object: Involved,
    r#type: String,
    reason: String,
    message: String,
    reporting_component: String,
    source: Source,
    event_time: Option<String>,
    first_timestamp: Option<String>,
    last_timestamp: Option<String>,
    series: Option<Series>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Involved {
    api_version: String,
    kind: String,
    namespace: String,
    name: String,
    uid: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Source {
    component: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Series {
    last_observed_time: Option<String>,
}

impl Event {
    fn time(&self) -> i64 {
        let repeated = self.series.as_ref().and_then(|series| series.last_observed_time.as_ref());
        let time = repeated.or(self.last_timestamp.as_ref()).or(self.event_time.as_ref());
        time.and_then(|time| unix_seconds(time)).or(self.metadata.created()).unwrap_or_default()
    }

    fn reason(&self) -> Option<Reason> {
        let says = |words: &[&str]| words.iter().any(|words| self.message.contains(words));
        Some(match self.reason.as_str() {
            "FailedCreate" if says(&["PVC", "pvc ", "persistentvolumeclaims", "volume"]) => Reason::Create,
            "FailedBinding" if self.involved_object.kind == Kind::Pod.name() => Reason::Create,
            "FailedUpdate" => Reason::Update,
            "FailedAttachVolume" => Reason::Attach,
            "FailedMount" if says(&["timed out waiting for the condition"]) && says(&["unmounted volumes="]) => {
                Reason::MountTimeout
            }
            "FailedMount" | "FailedMapVolume" | "VolumePermissionChangeInProgress" => Reason::Mount,
            "FailedCreatePodSandBox" | "NetworkNotReady" => Reason::Sandbox,
            "VolumeResizeFailed" if !is_write_conflict(&self.message) => Reason::Resize,
            "VolumeModifyFailed" => Reason::Modify,
            "Evicted" => Reason::Evict,
            "VolumeFailedDelete" => Reason::Delete,
            _ => return None,
        })
    }
}

impl WarningEvents {
    /// Returns whether the Event could be decoded.
    pub fn add(&mut self, json: &str) -> bool {
        let Ok(event) = serde_json::from_str::<Event>(json) else { return false };
        let about = &event.involved_object;
        match Kind::find(about.api_version.split_once('/').map_or("", |(group, _)| group), &about.kind) {
            _ if event.r#type == "Normal" => {}
            // This arm also takes the audit's Events. Otherwise they would count as a PVC's last error.
            Some(kind) if event.reporting_component == REPORTER => self.add_refusal(kind, &event),
            kind if let Some(reason) = event.reason() => self.add_error_event(kind, reason, event),
            Some(Kind::PersistentVolumeClaim) if !is_write_conflict(&event.message) => self.add_claim_error(event),
            _ => {}
        }
        true
    }

    fn add_refusal(&mut self, kind: Kind, event: &Event) {
        let (id, time) =
            (ObjectRef::new(kind, &event.involved_object.namespace, &event.involved_object.name), event.time());
        let ids = event.metadata.annotation(RULES_ANNOTATION).unwrap_or_default().split(',');
        let rules: Vec<_> = ids.filter_map(|id| rules::find(id).ok()).collect();
        let newest = if [DENIED, HELD].contains(&&*event.reason) {
            &mut self.refusals
        } else if event.reason == CHANGE_REFUSED {
            &mut self.explanations
        } else {
            return;
        };
        if newest.get(&id).is_none_or(|known| known.time <= time) {
            let helm_release = event.metadata.annotation(HELM_RELEASE_ANNOTATION).map(str::to_owned);
            newest.insert(id, Refusal { time, note: quote::on_one_line(&event.message), rules, helm_release });
        }
    }

    fn add_claim_error(&mut self, event: Event) {
        let (time, about) = (event.time(), event.involved_object);
        let errors = self.claim_errors.entry(about.namespace).or_default();
        if errors.get(&about.uid).is_none_or(|known| known.time <= time) {
            let is_from_provisioner =
                ![&*event.source.component, &event.reporting_component].contains(&VOLUME_CONTROLLER);
            let text = format!("{}: {}", event.reason, event.message);
            errors.insert(about.uid, ClaimError { claim: about.name, time, text, is_from_provisioner });
        }
    }

    fn add_error_event(&mut self, kind: Option<Kind>, reason: Reason, event: Event) {
        let (time, about) = (event.time(), event.involved_object);
        let (id, uid) = match (kind, about.name.rsplit_once('-')) {
            (Some(kind), _) => (ObjectRef::new(kind, &about.namespace, &about.name), about.uid),
            (None, Some((deployment, _))) if about.kind == "ReplicaSet" => {
                (ObjectRef::new(Kind::Deployment, &about.namespace, deployment), String::new())
            }
            _ => return,
        };
        let (key, first) = ((id, reason), event.first_timestamp.as_deref().and_then(unix_seconds).unwrap_or(time));
        let new = ErrorEvent { uid, first, time, message: event.message };
        if new.is_passing() {
            return;
        }
        let all = self.error_events.entry(key).or_insert_with(|| Vec::with_capacity(1));
        let volume =
            |event: &ErrorEvent| volume_named_in(&event.message).filter(|_| reason == Reason::Mount).map(str::to_owned);
        match all.iter_mut().find(|known| volume(known) == volume(&new)) {
            Some(known) if known.rank() <= new.rank() => *known = new,
            Some(_) => {}
            None => all.push(new),
        }
    }

    /// Includes the Events of an earlier object of the same name.
    pub fn of_name(&self, id: &ObjectRef, reason: Reason) -> &[ErrorEvent] {
        self.error_events.get(&(id.clone(), reason)).map_or(&[], Vec::as_slice)
    }

    /// Leaves out the Events of an earlier object of the same name.
    pub fn all<'a>(&'a self, id: &ObjectRef, uid: &str, reason: Reason) -> Vec<&'a ErrorEvent> {
        self.of_name(id, reason).iter().filter(|event| event.uid.is_empty() || event.uid == uid).collect()
    }

    pub fn newest(&self, id: &ObjectRef, uid: &str, reason: Reason) -> Option<&ErrorEvent> {
        self.all(id, uid, reason).into_iter().max_by_key(|event| event.time)
    }

    pub fn last_error(&self, claim: &Meta) -> Option<&ClaimError> {
        self.claim_errors.get(&claim.namespace)?.get(&claim.uid)
    }

    /// Includes the errors of deleted PVCs.
    pub fn errors_in(&self, namespace: &str) -> impl Iterator<Item = &ClaimError> {
        self.claim_errors.get(namespace).into_iter().flat_map(HashMap::values)
    }
}
