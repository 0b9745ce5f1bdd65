//! PVCs, PVs and snapshots whose deletion does not finish.

use super::prelude::*;
use crate::doctor::facts::{Progress, Reason};
use crate::model::{KeepMark, unix_seconds};
use crate::rules::stuck::deletion_blocked;

/// An object that is in `stuck` keeps the cause that it has there.
pub fn examine(analysis: &Analysis<'_>, stuck: &[&StageResult]) -> StageResult {
    let mut out = Builder::new(analysis, stuck);
    // A PV may wait for its PVC.
    for kind in [Kind::PersistentVolumeClaim, Kind::PersistentVolume, Kind::VolumeSnapshot] {
        for (id, _) in analysis.facts.unsettled.of_kind(kind) {
            let deleted =
                analysis.object(id).and_then(|stored| unix_seconds(stored.meta().deletion_timestamp.as_ref()?));
            if deleted.is_some_and(|deleted| analysis.engine.now - deleted >= GRACE_SECONDS) {
                report(id, &mut out);
            }
        }
    }
    for volume in analysis.cx.cluster.all(Kind::PersistentVolume).iter::<Volume>() {
        if let Some(problem) = not_reclaimed(volume, analysis) {
            out.report(problem);
        }
    }
    out.result
}

/// Returns whether the object is being deleted and is in the graph afterwards.
pub fn report(id: &ObjectRef, out: &mut Builder<'_>) -> bool {
    let analysis = out.analysis;
    let stored = analysis.object(id).filter(|stored| stored.meta().deletion_timestamp.is_some());
    let Some((stored, progress)) = stored.zip(analysis.facts.unsettled.get(id)) else { return false };
    if out.is_stuck(id) {
        return true;
    }
    let problem = match &stored.body {
        Body::Claim(claim) => used_claim(id, claim, analysis),
        Body::Volume(volume) => match claim_of(volume, analysis) {
            Some(claim) if out.is_stuck(&claim) && analysis.facts.unsettled.get(&claim).is_some() => {
                out.add_wait(id, &claim, "Terminating");
                return true;
            }
            Some(claim) => Some(bound_volume(id, volume, &claim, analysis)),
            None => attached_volume(id, volume, analysis).or_else(|| not_reclaimed(volume, analysis)),
        },
        _ => None,
    };
    out.report(problem.unwrap_or_else(|| finalized(id, progress, analysis)))
}

fn used_claim(id: &ObjectRef, claim: &Claim, analysis: &Analysis<'_>) -> Option<Problem> {
    let mut users = analysis.facts.pods.placed_with(id);
    let names = Some(text::listed(users.clone().map(|pod| pod.id.name.as_str()))).filter(|names| !names.is_empty())?;
    let message = "The PVC was deleted, but stays while a pod on a node refers to it. No new pod can use it.";
    let are_going = users.clone().all(|pod| pod.is_deleted);
    let ended = if are_going || users.any(|pod| pod.is_live()) { "" } else { " A pod that has ended counts too." };
    let advice = match are_going {
        true => {
            "A deletion cannot be undone. Those pods are Terminating, and the deletion finishes once they are \
            removed."
        }
        false => "A deletion cannot be undone. It finishes once those pods are deleted.",
    };
    let problem =
        analysis.error(&deletion_blocked::RULE, id, message).with_evidence([format!("Its pods: {names}.{ended}")]);
    let volume = ObjectRef::new(Kind::PersistentVolume, "", &claim.spec.volume_name);
    let again = format!("To use the data again afterwards, run `{}`.", Command::ours("restore", &volume, ["--create"]));
    Some(match analysis.cx.cluster.volume(&volume.name).present() {
        Some(volume) if let Some(mark) = KeepMark::in_force_on(&volume) => {
            let stay = text::period(mark.stay(&volume, analysis.engine.now));
            problem.fix(format!("{advice} storage-gate keeps its PV for {stay} after that. {again}"), [])
        }
        Some(volume) if volume.spec.persistent_volume_reclaim_policy == "Retain" => {
            problem.fix(format!("{advice} Its PV is retained. {again}"), [])
        }
        _ if claim.spec.volume_name.is_empty() => problem.fix(advice, []),
        _ => problem.fix(
            format!(
                "{advice} {again}\nBefore you delete a pod, retain the PV, or its data can be deleted with the \
                PVC:"
            ),
            [Command::retain(&claim.spec.volume_name)],
        ),
    })
}

fn claim_of(volume: &Volume, analysis: &Analysis<'_>) -> Option<ObjectRef> {
    volume.claim().filter(|claim| volume.status.phase == "Bound" && analysis.claim(claim).is_some())
}

fn bound_volume(id: &ObjectRef, volume: &Volume, claim: &ObjectRef, analysis: &Analysis<'_>) -> Problem {
    let message = format!("The PV was deleted, but stays while it is bound to the {claim}.");
    let advice = "A deletion cannot be undone. The PV works until that PVC is deleted. Then Kubernetes removes the PV.";
    let problem = analysis.error(&deletion_blocked::RULE, id, message);
    match volume.spec.persistent_volume_reclaim_policy.as_str() {
        "Retain" => problem.fix(format!("{advice} Its disk is retained."), []),
        _ => problem.fix(format!("{advice} To keep its disk:"), [Command::retain(&id.name)]),
    }
}

fn attached_volume(id: &ObjectRef, volume: &Volume, analysis: &Analysis<'_>) -> Option<Problem> {
    let attachment = analysis.attachments.of_volume(volume).first()?;
    let node = text::quoted(&attachment.spec.node_name);
    let message = format!("The PV was deleted, but stays while it is attached to the node {node}.");
    let error = attachment.status.detach_error.as_ref();
    let evidence = error.map(|error| {
        format!("Its VolumeAttachment says: {}", analysis.quote_of_class(&error.message, volume.class_name()))
    });
    let details = Command::kubectl(["describe", "volumeattachment", &attachment.metadata.name]);
    let advice = "Make sure that the node and the driver's attacher are running, and fix any error. For details:";
    let problem = analysis.error(&deletion_blocked::RULE, id, message).with_evidence(evidence);
    Some(problem.fix(advice, [details]))
}

/// The PVC was deleted, and the driver fails to delete the disk.
fn not_reclaimed(volume: &Volume, analysis: &Analysis<'_>) -> Option<Problem> {
    let is_due = volume.spec.persistent_volume_reclaim_policy == "Delete"
        && matches!(&*volume.status.phase, "Released" | "Failed");
    let id = is_due.then(|| ObjectRef::of(Kind::PersistentVolume, &volume.metadata))?;
    let error = analysis.facts.events.newest(&id, &volume.metadata.uid, Reason::Delete)?;
    // The first attempts fail while the disk is being detached.
    (analysis.engine.now - error.first >= GRACE_SECONDS).then(|| {
        let said = analysis.quote_of_class(&error.message, volume.class_name());
        let problem = analysis.error(
            &deletion_blocked::RULE,
            &id,
            "Its PVC was deleted, but its disk cannot be \
            deleted.",
        );
        problem.with_evidence([format!("Its last error is: {said}")]).with_details("Fix the cause in the error.", &id)
    })
}

fn finalized(id: &ObjectRef, progress: &Progress, analysis: &Analysis<'_>) -> Problem {
    let message =
        format!("It was deleted, but stays because of its finalizers: {}.", text::listed(progress.finalizers()));
    let advice = "A snapshot, clone or restore may still read from it, or a finalizer's controller is not running. \
        Removing a finalizer by hand can leave a disk behind, or delete a disk that is in use. For details:";
    analysis.error(&deletion_blocked::RULE, id, message).fix(advice, [Command::on("describe", id)])
}
