//! The pods that have storage, each reduced to its claims and how far it has come.

use serde::Deserialize;

use super::status::{TimedCondition, condition};
use crate::model::{Meta, UsedClaim, VolumeSource};
use crate::prelude::*;

pub const REVISION_LABEL: &str = "controller-revision-hash";

#[derive(Default)]
pub struct Pods {
    all: Vec<Pod>,
    /// The pods with a node, by each PVC that they name.
    placed: HashMap<ObjectRef, Vec<usize>>,
}

pub struct Pod {
    pub id: ObjectRef,
    pub uid: String,
    /// The workload that makes it, which may be unknown. A bare pod is its own.
    pub owner: ObjectRef,
    claims: Box<[String]>,
    /// Empty until it has one.
    pub node: String,
    pub created: i64,
    /// When the scheduler last changed its mind, or else when the pod was made.
    pub since: i64,
    /// Of the template that a StatefulSet made it from.
    pub revision: Option<String>,
    pub is_deleted: bool,
    pub phase: Phase,
}

#[derive(PartialEq)]
pub enum Phase {
    /// With the scheduler's reasons, if it has spoken.
    Unplaced(String),
    /// It has a node, and nothing shows that its volumes are mounted.
    Placed {
        kubelet_has_begun: bool,
    },
    /// With the kubelet's error.
    BadSubPath(String),
    /// Whatever else it may wait for is not storage.
    Mounted,
    Ended,
}

impl Pod {
    pub fn claims(&self) -> impl Iterator<Item = ObjectRef> {
        self.claims.iter().map(|name| ObjectRef::new(Kind::PersistentVolumeClaim, &self.id.namespace, name))
    }

    pub fn has_ended(&self) -> bool {
        self.phase == Phase::Ended
    }

    /// Whether it neither has ended nor is on its way out.
    pub fn is_live(&self) -> bool {
        !self.is_deleted && !self.has_ended()
    }

    /// Whether its volumes are yet to be mounted.
    pub fn is_waiting(&self) -> bool {
        self.is_live() && self.phase != Phase::Mounted
    }

    fn as_workload(&self) -> Option<Object> {
        let volume = |name: &String| json!({"name": name, "persistentVolumeClaim": {"claimName": name}});
        let spec = json!({"nodeName": self.node, "volumes": self.claims.iter().map(volume).collect::<Vec<_>>()});
        let metadata = json!({"namespace": self.id.namespace, "name": self.id.name, "uid": self.uid});
        Object::decode(Kind::Pod, json!({"metadata": metadata, "spec": spec})).ok()
    }
}

impl Pods {
    /// Gives back a bare pod that has not started, for the rules to judge.
    pub fn add(&mut self, json: &str) -> serde_json::Result<Option<Object>> {
        let mut object = Object::from_json(Kind::Pod, json)?;
        let Some(workload) = object.as_a::<Workload>().filter(|workload| has_storage(workload)) else {
            return Ok(None);
        };
        let pod = pod(workload, serde_json::from_str::<WithStatus>(json)?.status);
        let is_judged = pod.is_waiting() && !workload.has_controller();
        for claim in pod.claims().filter(|_| !pod.node.is_empty()) {
            self.placed.entry(claim).or_insert_with(|| Vec::with_capacity(1)).push(self.all.len());
        }
        self.all.push(pod);
        object.trim();
        Ok(is_judged.then_some(object))
    }

    /// The bare pods that run and have a PVC that a workload in `store` or a waiting pod names too. They are rebuilt
    /// from their node and PVCs, as a whole pod takes ten times the memory.
    pub fn competing_bare_pods(&self, store: &Store) -> Vec<Object> {
        let wanted: HashSet<_> = self.iter().filter(|pod| pod.is_waiting()).flat_map(Pod::claims).collect();
        let is_contested = |id: ObjectRef| {
            let is_shared = |claim: &Claim| claim.spec.access_modes.iter().any(|mode| mode.ends_with("Many"));
            let names_it = |kind: &Kind| {
                !store.ask(&Query::new(*kind, Filter::NamingClaim, &id.namespace, &id.name)).objects().is_empty()
            };
            !store.get(&id).is_some_and(|claim| claim.as_a().is_some_and(is_shared))
                && (wanted.contains(&id) || Kind::WORKLOADS.iter().any(names_it))
        };
        let running = self.iter().filter(|pod| pod.owner == pod.id && pod.is_live() && !pod.is_waiting());
        running.filter(|pod| pod.claims().any(is_contested)).filter_map(Pod::as_workload).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Pod> {
        self.all.iter()
    }

    /// Those that have a node and name the PVC, even if they have ended.
    pub fn placed_with(&self, claim: &ObjectRef) -> impl Iterator<Item = &Pod> + Clone + use<'_> {
        self.placed.get(claim).into_iter().flatten().filter_map(|index| self.all.get(*index))
    }
}

fn has_storage(pod: &Workload) -> bool {
    pod.volumes.iter().any(|volume| volume.source.is_storage())
}

fn pod(workload: &Workload, status: Status) -> Pod {
    let (meta, node) = (&workload.metadata, workload.scheduling.node_name.clone());
    let claims = workload.volumes.iter().filter_map(|volume| match &volume.source {
        VolumeSource::Claim(UsedClaim::Named(name)) => Some(name.clone()),
        VolumeSource::Claim(UsedClaim::Template(index)) => {
            Some(workload.templates.get(*index)?.claim.metadata.name.clone())
        }
        _ => None,
    });
    let created = meta.created().unwrap_or_default();
    Pod {
        id: workload.reference(),
        uid: meta.uid.clone(),
        owner: owner(meta).unwrap_or_else(|| workload.reference()),
        claims: claims.collect(),
        created,
        since: condition(&status.conditions, "PodScheduled").and_then(TimedCondition::since).unwrap_or(created),
        revision: meta.label(REVISION_LABEL).map(str::to_owned),
        is_deleted: meta.deletion_timestamp.is_some(),
        phase: status.phase(!node.is_empty()),
        node,
    }
}

fn owner(pod: &Meta) -> Option<ObjectRef> {
    let owner = pod.controller()?;
    if owner.kind == "ReplicaSet" {
        // A Deployment names its ReplicaSets after itself and this hash.
        let name = pod.label("pod-template-hash").and_then(|hash| owner.name.strip_suffix(hash)?.strip_suffix('-'));
        return Some(ObjectRef::new(Kind::Deployment, &pod.namespace, name.unwrap_or(&owner.name)));
    }
    let kind = [Kind::StatefulSet, Kind::DaemonSet, Kind::Job].into_iter().find(|kind| kind.name() == owner.kind)?;
    Some(ObjectRef::new(kind, &pod.namespace, &owner.name))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WithStatus {
    status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    phase: String,
    conditions: Vec<TimedCondition>,
    init_container_statuses: Vec<Container>,
    container_statuses: Vec<Container>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Container {
    state: State,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct State {
    waiting: Option<Waiting>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Waiting {
    reason: String,
    message: String,
}

impl Status {
    fn phase(&self, has_node: bool) -> Phase {
        let containers = self.init_container_statuses.iter().chain(&self.container_statuses);
        let mut waits = containers.map(|container| container.state.waiting.as_ref());
        let is_unstarted = |wait: &Waiting| matches!(&*wait.reason, "ContainerCreating" | "PodInitializing");
        // The kubelet makes the sandbox once the volumes are mounted, and again after a reboot.
        let has_sandbox = condition(&self.conditions, "PodReadyToStartContainers").map(TimedCondition::is_true);
        if matches!(&*self.phase, "Succeeded" | "Failed") {
            Phase::Ended
        } else if !has_node {
            let verdict = condition(&self.conditions, "PodScheduled");
            Phase::Unplaced(verdict.map(|verdict| verdict.message.clone()).unwrap_or_default())
        } else if let Some(wait) = waits.clone().flatten().find(|wait| wait.message.contains("subPath")) {
            Phase::BadSubPath(wait.message.clone())
        } else if has_sandbox.unwrap_or(self.phase == "Running" || !waits.all(|wait| wait.is_some_and(is_unstarted))) {
            Phase::Mounted
        } else {
            Phase::Placed { kubelet_has_begun: !self.container_statuses.is_empty() }
        }
    }
}
