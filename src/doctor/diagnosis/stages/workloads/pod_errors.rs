//! A pod's symptom that no rule explains: Kubernetes' own words, and the best next step.

use super::symptoms::{DRIVER_NOT_INSTALLED, NO_VOLUME_TO_BIND, Symptom};
use crate::doctor::diagnosis::stages::prelude::*;
use crate::doctor::facts::{Attachment, Pod, Reason};
use crate::rules::stuck::{pod_unschedulable, volume_not_attached, volume_not_detached, volume_not_mounted};

const ONE_NODE: &str = "Give each pod a PVC of its own, or keep the pods on one node. \
    If this is a Deployment's rollout, set strategy.rollingUpdate to {maxSurge: 0, maxUnavailable: 1}.";

/// The first row whose words are in the error is the advice.
const SCHEDULING: [(&str, &str); 8] = [
    (
        "pod is not owner",
        "The PVC name of the pod's ephemeral volume is taken by a PVC that does not belong to the \
        pod. Rename the volume.",
    ),
    (
        "ReadWriteOncePod",
        "Only one pod at a time can use the PVC. Stop the other pod, or give each pod a PVC of its \
        own.",
    ),
    (DRIVER_NOT_INSTALLED, "Run the driver's node plugin on the pod's nodes. Check its tolerations and node selector."),
    ("max volume count", "Add a node that the pod may use, or move other pods with volumes away."),
    ("enough free storage", "Add storage to a node that the pod may use, or ask for less in a new PVC."),
    (
        NO_VOLUME_TO_BIND,
        "Add a PersistentVolume that the pod's nodes can reach, or widen allowedTopologies in the PVC's class.",
    ),
    ("no available disk", "Another pod on each node has the same inline disk. Use a PVC for each pod."),
    ("Insufficient ", "Make room on a node that its volumes can reach, or add one there."),
];
/// Kubernetes starts both with "Multi-Attach error" or, in newer releases, "Waiting for detach".
const ATTACHING: [(&str, &str); 2] = [
    ("already used by", ONE_NODE),
    (
        "already exclusively attached",
        "The disk is still attached to another node. Make sure that the other node and the driver's attacher are \
         running.",
    ),
];

fn advice(table: &[(&str, &'static str)], error: &str) -> Option<&'static str> {
    table.iter().find(|(words, _)| error.contains(words)).map(|(_, advice)| *advice)
}

/// The subject of the problem is the workload, or the node that is at fault. `None` if the symptom is not an error. The
/// caller applies the policy.
pub fn problem(workload: &ObjectRef, pod: &Pod, symptom: &Symptom<'_>, analysis: &Analysis<'_>) -> Option<Problem> {
    let node = text::quoted(&pod.node);
    let of_claim = |claim: &ObjectRef| format!("the PVC {}", text::quoted(&claim.name));
    let (rule, cause, advice) = match symptom {
        Symptom::MissingClaim(claim) => {
            let refused = analysis.facts.events.newest(&pod.id, &pod.uid, Reason::Create);
            let hint = analysis.cx.cluster.likely_match(claim.kind, &claim.namespace, &claim.name);
            (
                &pod_unschedulable::RULE,
                format!("cannot start: {} does not exist.{hint}", of_claim(claim)),
                refused.map_or("Create the PVC, or correct claimName.", |_| "Fix the cause in the error."),
            )
        }
        Symptom::NoNode { said, is_about_volumes: true } => (
            &pod_unschedulable::RULE,
            "cannot be scheduled: no node suits both the pod and its volumes.".into(),
            advice(&SCHEDULING, said).unwrap_or(
                "A disk stays where it was created. Bring back or add a node there, and let the pod's selector, \
                 affinity and tolerations allow it.",
            ),
        ),
        Symptom::UnboundClaim(claim) => (
            &volume_not_mounted::RULE,
            format!("has a node, but {} has no PV.", of_claim(claim)),
            "Only the scheduler starts late binding, and nodeName skips the scheduler. Use a nodeSelector instead.",
        ),
        Symptom::InUse(claim, _) => (
            &volume_not_attached::RULE,
            format!("cannot use the volume of {}, which attaches to one node at a time.", of_claim(claim)),
            ONE_NODE,
        ),
        Symptom::NotDetached(attachment) => return Some(not_detached(attachment, pod, analysis)),
        Symptom::NotAttached(claim, attachment) => {
            let error = attachment.status.attach_error.as_ref();
            let driver = text::quoted(&attachment.spec.attacher);
            (
                &volume_not_attached::RULE,
                format!("waits for the driver {driver} to attach the volume of {} to {node}.", of_claim(claim)),
                error.map_or(
                    "Make sure that the driver's attacher is running. A driver without an attacher needs a CSIDriver \
                     with attachRequired: false.",
                    |_| "Fix the cause in the error. Attaching is retried automatically.",
                ),
            )
        }
        Symptom::AttachFailed(error) => (
            &volume_not_attached::RULE,
            format!("waits for a volume to be attached to {node}."),
            advice(&ATTACHING, error).unwrap_or("Fix the cause in the error."),
        ),
        _ => return None,
    };
    let problem = Problem::new(rule, Severity::Deny, workload, format!("A pod {cause}"));
    let problem = problem.with_evidence([state(pod, symptom)]).with_evidence(quoted_error(pod, symptom, analysis));
    Some(problem.with_details(advice, &pod.id))
}

/// What Kubernetes says of the symptom, as a sentence.
pub fn quoted_error(pod: &Pod, symptom: &Symptom<'_>, analysis: &Analysis<'_>) -> Option<String> {
    let (who, error): (_, &str) = match symptom {
        Symptom::NoNode { said, .. } => return Some(format!("The scheduler says: {}", quote::on_one_line(said))),
        Symptom::MissingClaim(_) => {
            ("Kubernetes", &analysis.facts.events.newest(&pod.id, &pod.uid, Reason::Create)?.message)
        }
        Symptom::NotAttached(_, attachment) => {
            ("Its VolumeAttachment", &attachment.status.attach_error.as_ref()?.message)
        }
        Symptom::AttachFailed(error) => ("Kubernetes", error),
        Symptom::MountFailed(error) => ("The kubelet", &quote::gist_of_mount_error(error)),
        _ => return None,
    };
    Some(format!("{who} says: {}", analysis.quote(error, pod.claims())))
}

/// Where the pod is, as a sentence.
pub fn state(pod: &Pod, symptom: &Symptom<'_>) -> String {
    let (name, node) = (text::quoted(&pod.id.name), text::quoted(&pod.node));
    match symptom {
        Symptom::InUse(_, user) => format!(
            "The pod {name} waits on {node}, while the pod {} has the volume on {}.",
            text::qualified(if user.id.namespace == pod.id.namespace { "" } else { &user.id.namespace }, &user.id.name),
            text::quoted(&user.node)
        ),
        _ if pod.node.is_empty() => format!("The pod {name} has no node."),
        _ => format!("The pod {name} waits on {node}."),
    }
}

fn not_detached(attachment: &Attachment, pod: &Pod, analysis: &Analysis<'_>) -> Problem {
    let id = ObjectRef::new(Kind::Node, "", &attachment.spec.node_name);
    let name = &attachment.metadata.name;
    let details = Command::kubectl(["describe", "volumeattachment", name]);
    let error = attachment.status.detach_error.as_ref().map(|error| {
        format!("The VolumeAttachment {} says: {}", text::quoted(name), analysis.quote(&error.message, pod.claims()))
    });
    let advice = "Make sure that the old pod has stopped and that the driver's attacher is running, and fix any error \
        of the VolumeAttachment. Deleting the VolumeAttachment or its finalizer does not detach the disk. For details:";
    let message = "A volume is still attached to this node, and a pod needs it on another node.";
    Problem::new(&volume_not_detached::RULE, Severity::Deny, &id, message).with_evidence(error).fix(advice, [details])
}
