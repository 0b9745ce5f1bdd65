//! What one pod waits for, as far as Kubernetes says.

use crate::doctor::diagnosis::stages::prelude::*;
use crate::doctor::facts::{Attachment, Phase, Pod, Reason};

/// The scheduler's words for a PVC that is missing or unbound. They stay after the PVC is created or bound.
const ABOUT_CLAIMS: [&str; 4] =
    ["persistentvolumeclaim \"", "unbound immediate", "binding volumes", "bound to non-existent"];
pub const NO_VOLUME_TO_BIND: &str = "didn't find available persistent volumes";
pub const NO_DRIVER: &str = "registered CSI drivers";
/// Said for a CSIDriver with `preventPodSchedulingIfMissing`.
pub const DRIVER_NOT_INSTALLED: &str = "CSI driver is not installed on the node";
/// The scheduler's words for nodes that the volumes rule out.
const ABOUT_VOLUMES: [&str; 11] = [
    NO_VOLUME_TO_BIND,
    DRIVER_NOT_INSTALLED,
    "volume node affinity conflict",
    "PersistentVolume's node affinity",
    "no available volume zone",
    "ReadWriteOncePod",
    "no available disk",
    "max volume count",
    "enough free storage",
    "pod is not owner",
    "[VolumeBinding]",
];
/// Some Kubernetes releases say only this about a pod whose local volume is on a node that the pod cannot use.
const MAY_BE_ABOUT_VOLUMES: [&str; 3] = ["affinity", "nodeinfo not found", "satisfy plugin"];

pub enum Symptom<'a> {
    /// The PVC has a cause of its own.
    StuckClaim(ObjectRef),
    /// The PVC has a cause of its own, and its error says that the driver is not on the node that the scheduler chose.
    UnservedClaim(ObjectRef),
    DeletedClaim(ObjectRef),
    MissingClaim(ObjectRef),
    /// The pod has a node, but the PVC has no PV.
    UnboundClaim(ObjectRef),
    /// The scheduler's reasons, and whether they name volumes.
    NoNode {
        said: &'a str,
        is_about_volumes: bool,
    },
    /// Another pod has the disk of this PVC on another node.
    InUse(ObjectRef, &'a Pod),
    /// The disk is still attached to another node, where no pod needs it or the node is down.
    NotDetached(&'a Attachment),
    NotAttached(ObjectRef, &'a Attachment),
    /// The text of an Event. Used if there is no VolumeAttachment.
    AttachFailed(&'a str),
    MountFailed(&'a str),
    /// It has a node, and there is no error.
    Starting {
        kubelet_has_begun: bool,
    },
    /// A PVC is about to bind, or has just bound.
    Binding,
}

impl Symptom<'_> {
    /// Whether the provisioner, the attacher or the kubelet says that the driver is not on the pod's node.
    pub fn lacks_driver(&self) -> bool {
        let error = match self {
            Self::UnservedClaim(_) => return true,
            Self::AttachFailed(error) | Self::MountFailed(error) => *error,
            Self::NotAttached(_, attachment) if let Some(error) = &attachment.status.attach_error => &error.message,
            _ => return false,
        };
        error.contains("does not contain driver") || error.contains(NO_DRIVER)
    }

    /// Whether the driver's error is, or may be, about the node.
    pub fn blames_node(&self) -> bool {
        self.lacks_driver() || matches!(self, Self::NotAttached(_, to) if to.status.attach_error.is_some())
    }
}

/// `None` if the pod does not wait for storage.
pub fn of<'a>(pod: &'a Pod, out: &Builder<'a>) -> Option<Symptom<'a>> {
    match &pod.phase {
        _ if pod.is_deleted => None,
        Phase::Unplaced(said) => unplaced(pod, said, out),
        Phase::Placed { kubelet_has_begun } => placed(pod, *kubelet_has_begun, out),
        Phase::BadMount(error) => Some(Symptom::MountFailed(error)),
        Phase::Mounted | Phase::Ended => None,
    }
}

pub fn unbound_claims(pod: &Pod, analysis: &Analysis<'_>) -> Vec<ObjectRef> {
    pod.claims().filter(|id| analysis.claim(id).is_some_and(|claim| !claim.is_bound())).collect()
}

/// A pod that has a node and needs one of this pod's PVCs.
pub fn other_user<'a>(pod: &Pod, analysis: &Analysis<'a>) -> Option<&'a Pod> {
    let facts = analysis.facts;
    pod.claims().find_map(|claim| facts.pods.placed_with(&claim).find(|other| other.is_live() && other.id != pod.id))
}

pub fn is_unserved(id: &ObjectRef, out: &Builder<'_>) -> bool {
    let analysis = out.analysis;
    let claim = analysis.claim(id).filter(|claim| !claim.is_bound() && out.is_stuck(id));
    let error = claim.and_then(|claim| analysis.facts.events.last_error(&claim.metadata));
    error.is_some_and(|error| error.text.contains("no topology key found"))
}

fn of_claims<'a>(pod: &Pod, out: &Builder<'_>) -> Option<Symptom<'a>> {
    let analysis = out.analysis;
    pod.claims().find_map(|id| match analysis.claim(&id) {
        Some(claim) if claim.metadata.deletion_timestamp.is_some() => Some(Symptom::DeletedClaim(id)),
        Some(_) if is_unserved(&id, out) => Some(Symptom::UnservedClaim(id)),
        Some(claim) => (!claim.is_bound() && out.is_stuck(&id)).then_some(Symptom::StuckClaim(id)),
        None => analysis.cx.cluster.is_absent(id.kind, &id.namespace, &id.name).then_some(Symptom::MissingClaim(id)),
    })
}

fn unplaced<'a>(pod: &Pod, said: &'a str, out: &Builder<'_>) -> Option<Symptom<'a>> {
    let analysis = out.analysis;
    let said = said.split_once("preemption:").map_or(said, |(reasons, _)| reasons);
    let says = |words: &[&str]| words.iter().any(|words| said.contains(words));
    if said.is_empty() {
        // The scheduler says nothing while it waits for a provisioner.
        let unbound = unbound_claims(pod, analysis);
        let unserved = unbound.iter().find(|id| is_unserved(id, out)).cloned().map(Symptom::UnservedClaim);
        return unserved.or((!unbound.is_empty()).then_some(Symptom::Binding));
    }
    if says(&ABOUT_CLAIMS) || says(&ABOUT_VOLUMES) {
        let is_outdated = !says(&ABOUT_VOLUMES) && pod.claims().all(|id| analysis.claim(&id).is_some());
        let own = if is_outdated { Symptom::Binding } else { Symptom::NoNode { said, is_about_volumes: true } };
        return of_claims(pod, out).or(Some(own));
    }
    (says(&MAY_BE_ABOUT_VOLUMES) && !said.contains("Insufficient "))
        .then_some(Symptom::NoNode { said, is_about_volumes: false })
}

fn placed<'a>(pod: &'a Pod, kubelet_has_begun: bool, out: &Builder<'a>) -> Option<Symptom<'a>> {
    let analysis = out.analysis;
    let events = &analysis.facts.events;
    let newest = |reason| events.newest(&pod.id, &pod.uid, reason);
    let (attach, mount) = (newest(Reason::Attach), newest(Reason::Mount).or(newest(Reason::MountTimeout)));
    // The kubelet creates the sandbox after it has mounted the volumes.
    if newest(Reason::Sandbox).is_some_and(|sandbox| mount.is_none_or(|mount| mount.time <= sandbox.time)) {
        return None;
    }
    let unbound = || unbound_claims(pod, analysis).into_iter().next().map(Symptom::UnboundClaim);
    let is_attached = |id: ObjectRef| {
        let volume = analysis.volume_of(&id);
        volume.is_some_and(|volume| {
            analysis.attachments.of_volume(&volume).iter().any(|to| to.spec.node_name == pod.node)
        })
    };
    let attach = attach.filter(|_| pod.claims().next().is_none() || !pod.claims().all(is_attached));
    of_claims(pod, out)
        .or_else(unbound)
        .or_else(|| pod.claims().find_map(|claim| of_attachments(pod, claim, analysis)))
        .or_else(|| match (attach, newest(Reason::Mount)) {
            (Some(attach), None) => Some(Symptom::AttachFailed(&attach.message)),
            _ => mount.map(|mount| Symptom::MountFailed(&mount.message)),
        })
        .or(Some(Symptom::Starting { kubelet_has_begun }))
}

fn of_attachments<'a>(pod: &Pod, claim: ObjectRef, analysis: &Analysis<'a>) -> Option<Symptom<'a>> {
    let (volume, facts) = (analysis.volume_of(&claim)?, analysis.facts);
    let attachments = analysis.attachments.of_volume(&volume);
    if let Some(own) = attachments.iter().find(|attachment| attachment.spec.node_name == pod.node) {
        return (!own.status.attached).then_some(Symptom::NotAttached(claim, own));
    }
    let is_shared = volume.spec.access_modes.iter().any(|mode| mode.ends_with("Many"));
    let other = attachments.first().filter(|_| !is_shared)?;
    // It may be attached through another PersistentVolume.
    let attached = analysis.cx.cluster.volume(&other.spec.source.persistent_volume_name).present()?;
    let is_there = |user: &&Pod| user.is_live() && user.node == other.spec.node_name;
    let user = attached.claim().and_then(|claim| facts.pods.placed_with(&claim).find(is_there));
    Some(match user.filter(|user| !analysis.is_down(&user.node)) {
        Some(user) => Symptom::InUse(claim, user),
        None => Symptom::NotDetached(other),
    })
}
