//! Bound PVCs that do not reach the size or the VolumeAttributesClass that they ask for.

use super::class_faults;
use super::prelude::*;
use crate::doctor::facts::{Phase, Progress, Reason};
use crate::rules::shared::expansion::size_field;
use crate::rules::stuck::{modification_stalled, resize_not_finished};

const NODE_GAVE_UP: &str = "NodeResizeInfeasible";

/// A class that is in `stuck` keeps the cause that it has there.
pub fn examine(analysis: &Analysis<'_>, stuck: &[&StageResult]) -> StageResult {
    let mut out = Builder::new(analysis, stuck);
    for (id, progress) in analysis.facts.unsettled.of_kind(Kind::PersistentVolumeClaim) {
        let claim = analysis.claim(id).filter(|claim| claim.is_bound() && claim.metadata.deletion_timestamp.is_none());
        let Some(claim) = claim else { continue };
        let problem = resize(id, &claim, progress, &mut out);
        if let Some(problem) = problem.or_else(|| modification(id, &claim, progress, &mut out)) {
            out.report(problem);
        }
    }
    out.result
}

fn resize(id: &ObjectRef, claim: &Claim, progress: &Progress, out: &mut Builder<'_>) -> Option<Problem> {
    let analysis = out.analysis;
    let (has, wants) = (claim.status.capacity(), claim.size());
    if !has.is_below(wants) {
        return None;
    }
    let (facts, idle) = (analysis.facts, analysis.engine.now - progress.changed());
    let awaits_node = progress.met("FileSystemResizePending").is_some();
    // The Event of a failed attempt stays after a later attempt succeeds.
    let event = facts.events.newest(id, &claim.metadata.uid, Reason::Resize).filter(|_| !awaits_node);
    let failed = progress.met("ControllerResizeError").or(progress.met("NodeResizeError"));
    let error = failed.map(|failed| &failed.message).or(event.map(|event| &event.message));
    let class = claim.class_name().and_then(|name| analysis.cx.cluster.class(name).present());
    let failed_on_node = progress.met("NodeResizeError").is_some();
    let is_final = progress.resize_state() == Some(NODE_GAVE_UP);
    let (cause, advice) = if failed_on_node {
        let next = match is_final {
            true => {
                "The kubelet does not retry after this error. Once the cause is fixed, run this command, and then \
                restart the pod:"
            }
            false => "The kubelet tries again automatically. Some filesystems grow only when the pod is restarted.",
        };
        let advice = "Read the log of the driver's node plugin on the pod's node, and fix the cause in the error. A \
            smaller request does not help, as the disk has its new size already.";
        ("the disk has grown, but the node cannot grow its filesystem", format!("{advice} {next}"))
    } else if error.is_some() {
        let lower =
            format!(" Or, from Kubernetes 1.32, lower the request to a size above {has} that the driver accepts.");
        ("the resize has failed", format!("Fix the cause in the error. Resizing is retried automatically.{lower}"))
    } else if awaits_node {
        // If no pod uses the PVC, the next mount finishes the resize.
        facts.pods.placed_with(id).find(|pod| pod.phase == Phase::Mounted && idle > SLOW_SECONDS)?;
        ("the disk has grown, but its filesystem has not", "Restart the pod that uses it.".into())
    } else if progress.met("Resizing").is_some() {
        let advice = "Read the log of the driver's resizer. Some disks grow only while no pod uses them.";
        (idle > SLOW_SECONDS).then(|| ("the driver has not finished the resize", advice.into()))?
    } else {
        // A static PV that is reserved for a PVC binds even if it is too small. Then nobody asked for a resize.
        let volume = analysis.cx.cluster.volume(&claim.spec.volume_name).present();
        let is_asked = class.is_some_and(|class| class.allow_volume_expansion)
            && volume.is_none_or(|volume| volume.capacity().is_below(wants));
        let advice = "Make sure that the driver can expand volumes, and that its resizer is running.";
        (is_asked && idle >= GRACE_SECONDS).then(|| ("no resizer has answered", advice.into()))?
    };
    let is_cause = |finding: &Finding| finding.effect == Effect::ResizeStalls;
    let evidence = error.map(|error| analysis.quote(error, [id.clone()]));
    if let Some((error, shown)) = error.zip(evidence.as_ref())
        && let Some(class) = class_faults::make_root_for(id, |fault| class_faults::is_named_in(error, fault), out)
    {
        out.explain(id, is_cause);
        out.add_wait(id, &class, format!("not resized, with {shown}"));
        return None;
    }
    let problem = match out.take_cause(id, is_cause) {
        Some(problem) => problem,
        None if analysis.findings.has(id, is_cause) => return None,
        None => {
            let message = format!("The PVC asks for {wants} and has {has}: {cause}.");
            let problem = analysis.error(&resize_not_finished::RULE, id, message).at(size_field());
            match failed_on_node && is_final {
                true => problem.fix(advice, [retry_on_node(id)]),
                false => problem.with_details(&advice, id),
            }
        }
    };
    Some(problem.with_evidence(evidence.map(|error| format!("Its last error is: {error}"))))
}

/// Because of the `test`, the patch does nothing once the resize has moved on.
fn retry_on_node(claim: &ObjectRef) -> Command {
    let path = "/status/allocatedResourceStatuses/storage";
    let steps = json!([
        {"op": "test", "path": path, "value": NODE_GAVE_UP},
        {"op": "replace", "path": path, "value": "NodeResizePending"},
    ]);
    Command::on("patch", claim).with(["--subresource", "status", "--type", "json", "-p", &steps.to_string()])
}

fn modification(id: &ObjectRef, claim: &Claim, progress: &Progress, out: &mut Builder<'_>) -> Option<Problem> {
    let analysis = out.analysis;
    let (status, class) = (&progress.status.as_ref()?.modify_volume_status.as_ref()?.status, claim.attributes_class()?);
    let event = analysis.facts.events.newest(id, &claim.metadata.uid, Reason::Modify);
    let error = progress.met("ModifyVolumeError").map(|failed| &failed.message).or(event.map(|event| &event.message));
    let (cluster, kind) = (&analysis.cx.cluster, Kind::VolumeAttributesClass);
    let (cause, advice) = if cluster.is_absent(kind, "", class) {
        (
            format!("it does not exist.{}", cluster.likely_match(kind, "", class)),
            "Create it, or name a \
            VolumeAttributesClass that exists.",
        )
    } else if error.is_some() || status == "Infeasible" {
        ("the driver has refused it.".into(), "Fix the cause in the error, or name a class that the driver accepts.")
    } else if analysis.engine.now - progress.changed() > SLOW_SECONDS {
        ("the driver has not finished the change.".into(), "Read the log of the driver's resizer.")
    } else {
        return None;
    };
    let field = "volumeAttributesClassName";
    out.explain(id, |finding| finding.path.keys().next_back() == Some(field));
    let message = format!("The PVC does not get the VolumeAttributesClass {}: {cause}", text::quoted(class));
    let evidence = error.map(|error| format!("Its last error is: {}", analysis.quote(error, [id.clone()])));
    let problem = analysis.error(&modification_stalled::RULE, id, message).at(path!["spec", field]);
    Some(problem.with_evidence(evidence).with_details(advice, id))
}
