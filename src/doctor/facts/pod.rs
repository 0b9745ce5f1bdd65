//! The pods that have storage or trouble with a volume. For each pod, we keep its PVCs and its progress.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::pod_status::{Crash, Phase, Status};
use crate::model::{Meta, UsedClaim, VolumeSource, unix_seconds};
use crate::prelude::*;

pub const REVISION_LABEL: &str = "controller-revision-hash";
const TEMPLATE_LABEL: &str = "pod-template-hash";

#[derive(Default)]
pub struct Pods {
    all: Vec<Pod>,
    /// The pods with a node, by each PVC that they name.
    placed: HashMap<ObjectRef, Vec<usize>>,
    /// Each pair of a workload and a template revision that has a live pod, even if that pod is not in `all`.
    live_revisions: HashSet<(ObjectRef, String)>,
    /// The named pod or node. That pod, or the node's pods, keep their [`Detail`] even if nothing is wrong with them.
    pub focus: Option<ObjectRef>,
}

pub struct Pod {
    pub id: ObjectRef,
    pub uid: String,
    /// The workload that created the pod. We may not have read it. A bare pod is its own owner.
    pub owner: ObjectRef,
    claims: Box<[String]>,
    /// Whether it has a volume other than Secrets, ConfigMaps and scratch space.
    pub has_storage: bool,
    /// Empty until the pod has a node.
    pub node: String,
    pub created: i64,
    /// When the scheduling condition last changed or the pod lost its sandbox. Otherwise, when the pod was created.
    pub since: i64,
    /// The revision of the template that the pod was created from.
    pub revision: Option<String>,
    pub is_deleted: bool,
    pub phase: Phase,
    /// Only a pod in trouble has this, because it takes ten times the memory.
    pub detail: Option<Box<Detail>>,
}

pub struct Detail {
    pub spec: Workload,
    pub crashes: Vec<Crash>,
    /// The kubelet's words, if it has evicted the pod because of disk.
    pub eviction: Option<String>,
    /// When the pod should have been removed, if it has stopped and only its kubelet keeps it.
    pub lingers_since: Option<i64>,
}

impl Pod {
    pub fn claims(&self) -> impl Iterator<Item = ObjectRef> {
        self.claims.iter().map(|name| ObjectRef::new(Kind::PersistentVolumeClaim, &self.id.namespace, name))
    }

    pub fn has_ended(&self) -> bool {
        self.phase == Phase::Ended
    }

    /// Whether the pod has not ended and is not being deleted.
    pub fn is_live(&self) -> bool {
        !self.is_deleted && !self.has_ended()
    }

    /// Whether its volumes are yet to be mounted.
    pub fn is_waiting(&self) -> bool {
        self.is_live() && self.phase != Phase::Mounted
    }

    /// Whether it waits for its volumes, or has crashed again and again.
    pub fn is_troubled(&self) -> bool {
        self.is_waiting() || self.detail.as_ref().is_some_and(|detail| !detail.crashes.is_empty())
    }

    pub fn spec(&self) -> Option<&Workload> {
        self.detail.as_ref().map(|detail| &detail.spec)
    }

    fn as_workload(&self) -> Option<Object> {
        let volume = |name: &String| json!({"name": name, "persistentVolumeClaim": {"claimName": name}});
        let spec = json!({"nodeName": self.node, "volumes": self.claims.iter().map(volume).collect::<Vec<_>>()});
        let metadata = json!({"namespace": self.id.namespace, "name": self.id.name, "uid": self.uid});
        Object::decode(Kind::Pod, json!({"metadata": metadata, "spec": spec})).ok()
    }
}

impl Pods {
    /// Returns a bare pod that has not started, so that the rules can check it.
    pub fn add(&mut self, json: &str) -> serde_json::Result<Option<Object>> {
        let mut object = Object::from_json(Kind::Pod, json)?;
        let Some(workload) = object.as_a::<Workload>() else { return Ok(None) };
        let node = &workload.scheduling.node_name;
        let is_named = self.focus.as_ref().is_some_and(|focus| *focus == workload.reference());
        let is_on_named_node = self.focus.as_ref().is_some_and(|focus| focus.kind == Kind::Node && focus.name == *node);
        let pod = pod(workload, serde_json::from_str(json)?, is_named || is_on_named_node);
        self.live_revisions.extend(pod.revision.clone().filter(|_| pod.is_live()).map(|own| (pod.owner.clone(), own)));
        if !pod.has_storage && pod.detail.is_none() {
            return Ok(None);
        }
        let is_judged = pod.is_troubled() && !workload.has_controller();
        for claim in pod.claims().filter(|_| !pod.node.is_empty()) {
            self.placed.entry(claim).or_insert_with(|| Vec::with_capacity(1)).push(self.all.len());
        }
        self.all.push(pod);
        object.trim();
        Ok(is_judged.then_some(object))
    }

    /// The running bare pods with a PVC that a workload in `store` or a waiting pod also names. We rebuild them from
    /// their node and PVCs, because a whole pod takes ten times the memory.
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
        let running = self.iter().filter(|pod| pod.owner == pod.id && pod.is_live() && !pod.is_troubled());
        running.filter(|pod| pod.claims().any(is_contested)).filter_map(Pod::as_workload).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Pod> {
        self.all.iter()
    }

    /// Whether the pod's workload has moved on to another template, or has no pods any more.
    pub fn is_superseded(&self, pod: &Pod) -> bool {
        pod.revision.clone().is_some_and(|own| !self.live_revisions.contains(&(pod.owner.clone(), own)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Pod> {
        self.all.iter_mut()
    }

    /// The nodes on which one of the wanted pods has a PVC mounted.
    pub fn nodes_with_claims(&self, is_wanted: impl Fn(&Pod) -> bool) -> BTreeSet<String> {
        let mounting = self.iter().filter(|pod| pod.phase == Phase::Mounted && !pod.claims.is_empty());
        mounting.filter(|pod| is_wanted(pod)).map(|pod| pod.node.clone()).collect()
    }

    /// The pods that have a node and name the PVC, even if they have ended.
    pub fn placed_with(&self, claim: &ObjectRef) -> impl Iterator<Item = &Pod> + Clone + use<'_> {
        self.placed.get(claim).into_iter().flatten().filter_map(|index| self.all.get(*index))
    }
}

fn has_storage(pod: &Workload) -> bool {
    pod.volumes.iter().any(|volume| volume.source.is_storage())
}

fn pod(workload: &Workload, Rest { metadata, status }: Rest, is_in_focus: bool) -> Pod {
    let (meta, node) = (&workload.metadata, workload.scheduling.node_name.clone());
    let claims = workload.volumes.iter().filter_map(|volume| match &volume.source {
        VolumeSource::Claim(UsedClaim::Named(name)) => Some(name.clone()),
        VolumeSource::Claim(UsedClaim::Template(index)) => {
            Some(workload.templates.get(*index)?.claim.metadata.name.clone())
        }
        _ => None,
    });
    let (created, phase) = (meta.created().unwrap_or_default(), status.phase(!node.is_empty()));
    let (has_storage, is_deleted) = (has_storage(workload), meta.deletion_timestamp.is_some());
    let crashes = if phase == Phase::Mounted && !is_deleted { status.crashes(workload) } else { Vec::new() };
    let lingers_since = meta.deletion_timestamp.as_deref().and_then(unix_seconds);
    let lingers_since = lingers_since.filter(|_| has_storage && metadata.finalizers.is_empty() && status.has_stopped());
    let eviction = status.disk_eviction();
    let is_starting = matches!(phase, Phase::Placed { .. } | Phase::BadMount(_)) && !is_deleted;
    let is_troubled = is_starting || !crashes.is_empty() || eviction.is_some() || lingers_since.is_some();
    let detail = || Box::new(Detail { spec: workload.clone(), crashes, eviction, lingers_since });
    Pod {
        id: workload.reference(),
        uid: meta.uid.clone(),
        owner: owner(meta).unwrap_or_else(|| workload.reference()),
        claims: claims.collect(),
        has_storage,
        created,
        since: status.since().unwrap_or(created),
        revision: meta.label(REVISION_LABEL).or(meta.label(TEMPLATE_LABEL)).map(str::to_owned),
        is_deleted,
        phase,
        node,
        detail: (is_troubled || is_in_focus).then(detail),
    }
}

fn owner(pod: &Meta) -> Option<ObjectRef> {
    let owner = pod.controller()?;
    if owner.kind == "ReplicaSet" {
        // A Deployment names its ReplicaSets after itself and this hash.
        let name = pod.label(TEMPLATE_LABEL).and_then(|hash| owner.name.strip_suffix(hash)?.strip_suffix('-'));
        return Some(ObjectRef::new(Kind::Deployment, &pod.namespace, name.unwrap_or(&owner.name)));
    }
    let kind = [Kind::StatefulSet, Kind::DaemonSet, Kind::Job].into_iter().find(|kind| kind.name() == owner.kind)?;
    Some(ObjectRef::new(kind, &pod.namespace, &owner.name))
}

/// What the model of a workload leaves out.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Rest {
    metadata: Finalizers,
    status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Finalizers {
    finalizers: Vec<IgnoredAny>,
}
