//! From the symptoms of a workload's pods to one cause.

use super::analysis::{Analysis, GRACE_SECONDS};
use super::symptoms::{self, NO_VOLUME_TO_BIND, Symptom};
use super::{class_faults, deletions, pod_errors, refusals, remedies, volume_faults};
use crate::doctor::facts::{Pod, REVISION_LABEL};
use crate::doctor::problem::{Problem, Remedy};
use crate::engine::Judged;
use crate::model::{Kind, ObjectRef, Severity, text};
use crate::rules::workload::node_cannot_mount;
use crate::rules::{Change, Command, Effect, Finding, Repair, Target, Trait};

/// Puts the workload into the graph if a pod is stuck. Otherwise returns how many may be waiting for storage.
pub fn examine<'a>(id: &ObjectRef, pods: &[&'a Pod], analysis: &mut Analysis<'a>) -> usize {
    let waits: Vec<_> = pods.iter().filter_map(|pod| Some((*pod, symptoms::of(pod, analysis)?))).collect();
    let mut is_excused = false;
    for (pod, symptom) in &waits {
        let judged = prediction(id, pod, symptom, analysis);
        // Whoever ignores the rule has chosen to let the pod wait.
        is_excused |= judged.as_ref().is_some_and(|judged| !judged.is_reported());
        let finding = judged.and_then(Judged::reported);
        // Only here does the workload know more than the PVC.
        let comes_first = finding.is_some() && matches!(symptom, Symptom::UnservedClaim(_));
        if !comes_first && follow(id, pod, symptom, analysis) {
            return 0;
        }
        if let Some((claim, volume, judged)) = volume_prediction(pod, symptom, analysis) {
            is_excused |= !judged.is_reported();
            // The workload may have a fault that has nothing to do with this PVC.
            if judged.is_reported() && finding.as_ref().is_none_or(|finding| finding.related.contains(&claim)) {
                analysis.findings.discard(id, |other| Some(other) == finding.as_ref());
                blame_volume(&volume, &judged.finding, pod, symptom, analysis);
                wait(id, pod, &volume, analysis);
                return 0;
            }
        }
        if let Some(finding) = finding {
            report(id, &finding, pod, symptom, analysis);
            waits.iter().for_each(|(pod, _)| adopt_claims(id, pod, analysis));
            return 0;
        }
    }
    if !is_excused && waits.iter().any(|(pod, symptom)| quoted(id, pod, symptom, analysis)) {
        return 0;
    }
    let is_sign = |symptom: &Symptom<'_>| match symptom {
        Symptom::NoNode { is_about_volumes, .. } => *is_about_volumes,
        Symptom::Starting { kubelet_has_begun } => *kubelet_has_begun,
        _ => true,
    };
    waits.iter().filter(|(_, symptom)| is_sign(symptom)).count()
}

/// Tells whether the cause lies with a PVC or its class.
fn follow(id: &ObjectRef, pod: &Pod, symptom: &Symptom<'_>, analysis: &mut Analysis<'_>) -> bool {
    let cause = match symptom {
        Symptom::StuckClaim(claim) | Symptom::UnservedClaim(claim) => Some(claim.clone()),
        Symptom::DeletedClaim(claim) => deletions::report(claim, analysis).then(|| claim.clone()),
        Symptom::MissingClaim(claim) => refusals::make_root(claim, analysis),
        Symptom::NoNode { said, .. } if said.contains(NO_VOLUME_TO_BIND) => {
            let is_about_topology = |finding: &Finding| finding.path.starts_with("allowedTopologies");
            symptoms::unbound_claims(pod, analysis).into_iter().find(|claim| {
                let Some(class) = class_faults::make_root_for(claim, is_about_topology, analysis) else { return false };
                analysis.graph.add_wait(claim, &class, "Pending, as its pod gets no node", Vec::new());
                true
            })
        }
        Symptom::MountFailed(error) | Symptom::AttachFailed(error) => pod.claims().find_map(|claim| {
            class_faults::make_root_for(&claim, |finding| class_faults::is_named_in(error, finding), analysis)
        }),
        _ => None,
    };
    let Some(cause) = cause else { return false };
    // The workload's findings about that PVC say the same, unless it has failed to bind: they may know why.
    if !matches!(symptom, Symptom::StuckClaim(_) | Symptom::UnservedClaim(_))
        || analysis.claim(&cause).is_some_and(|claim| claim.status.phase == "Lost")
    {
        analysis.findings.discard(id, |finding| !finding.rule.has(Trait::Latent) && finding.related.contains(&cause));
    }
    wait(id, pod, &cause, analysis);
    true
}

fn wait(id: &ObjectRef, pod: &Pod, cause: &ObjectRef, analysis: &mut Analysis<'_>) {
    let state = if pod.node.is_empty() { "has no node" } else { "cannot start" };
    let state = if *id == pod.id { state.into() } else { format!("its pod {} {state}", text::quoted(&pod.id.name)) };
    analysis.graph.add_wait(id, cause, state, Vec::new());
    // A release that is itself the cause does not wait.
    if !matches!(cause.kind, Kind::HelmRecord | Kind::HelmRelease | Kind::K3sHelmChart) {
        analysis.mark_blocked_by(id);
    }
}

/// The pod that has what this one waits for.
fn rival<'a>(pod: &Pod, symptom: &Symptom<'a>, analysis: &Analysis<'a>) -> Option<&'a Pod> {
    match symptom {
        Symptom::InUse(_, user) => Some(user),
        Symptom::NoNode { .. } => symptoms::other_user(pod, analysis),
        Symptom::AttachFailed(error) if error.contains("already used by") => symptoms::other_user(pod, analysis),
        _ => None,
    }
}

/// The finding on the workload that best explains the symptom.
fn prediction(id: &ObjectRef, pod: &Pod, symptom: &Symptom<'_>, analysis: &Analysis<'_>) -> Option<Judged> {
    best_finding(id, symptom, rival(pod, symptom, analysis).is_some(), analysis)
}

/// The same among the findings on the pod's volumes, after the PVC and the volume that it is about.
fn volume_prediction(
    pod: &Pod,
    symptom: &Symptom<'_>,
    analysis: &Analysis<'_>,
) -> Option<(ObjectRef, ObjectRef, Judged)> {
    // A disk that another pod has attached is not at fault.
    if matches!(symptom, Symptom::AttachFailed(_)) && rival(pod, symptom, analysis).is_some() {
        return None;
    }
    volume_faults::suspects(pod, symptom, analysis).into_iter().find_map(|(claim, volume)| {
        let judged = best_finding(&volume, symptom, false, analysis)?;
        Some((claim, volume, judged))
    })
}

/// Makes the finding the root, unless the volume has one.
fn blame_volume(volume: &ObjectRef, finding: &Finding, pod: &Pod, symptom: &Symptom<'_>, analysis: &mut Analysis<'_>) {
    if !analysis.graph.has(volume) {
        analysis.findings.discard(volume, |other| other == finding);
        let said = pod_errors::complaint(pod, symptom, analysis);
        analysis.graph.add_root(remedies::root_cause(volume, finding, analysis).with_evidence(said));
    }
}

fn best_finding(id: &ObjectRef, symptom: &Symptom<'_>, has_rival: bool, analysis: &Analysis<'_>) -> Option<Judged> {
    let ranked =
        analysis.findings.on(id).filter_map(|judged| Some((distance(&judged.finding, symptom, has_rival)?, judged)));
    ranked.min_by_key(|(distance, judged)| (*distance, !judged.is_reported())).map(|(_, judged)| judged.clone())
}

fn report(id: &ObjectRef, finding: &Finding, pod: &Pod, symptom: &Symptom<'_>, analysis: &mut Analysis<'_>) {
    let is_same = |other: &Finding| {
        other == finding || (other.rule == finding.rule && other.related.iter().any(|id| finding.related.contains(id)))
    };
    let rival = rival(pod, symptom, analysis).map(|rival| rival.owner.clone());
    for workload in rival.iter().chain([id]) {
        analysis.findings.discard(workload, is_same);
    }
    let said = match symptom {
        Symptom::NoNode { .. } => pod_errors::complaint(pod, symptom, analysis),
        _ => None,
    };
    let mut problem = remedies::root_cause(id, finding, analysis);
    if id.kind == Kind::StatefulSet && finding.fix.target == Target::Object {
        problem.alternatives.push(format!(
            "A StatefulSet keeps its Pending pod when its template changes, so then delete the pod {}. Its PVCs stay.",
            text::quoted(&pod.id.name)
        ));
    }
    analysis.graph.add_root(problem.with_evidence([pod_errors::state(pod, symptom)]).with_evidence(said));
    analysis.mark_blocked_by(id);
}

/// Makes the pod's PVCs wait for the workload, unless they have a cause of their own.
fn adopt_claims(id: &ObjectRef, pod: &Pod, analysis: &mut Analysis<'_>) {
    for claim in symptoms::unbound_claims(pod, analysis) {
        if !analysis.graph.has(&claim) || symptoms::is_unserved(&claim, analysis) {
            analysis.graph.add_wait(&claim, id, "Pending until the scheduler places its pod", Vec::new());
        }
    }
}

/// How well the finding explains the symptom: the lower the better, and nothing if it does not.
fn distance(finding: &Finding, symptom: &Symptom<'_>, has_rival: bool) -> Option<u8> {
    use Effect::{ClaimNotCreated, ClaimPending, PodCannotStart, PodUnschedulable};
    let (effect, is_latent) = (finding.effect, finding.rule.has(Trait::Latent));
    let is_about = |claim: &ObjectRef| finding.related.contains(claim);
    // A disk that pods share can stop them either way, and only then is a latent finding the cause.
    let shared = |fitting: Effect| {
        let fits = has_rival && matches!(effect, PodUnschedulable | PodCannotStart);
        fits.then_some(1 + u8::from(effect != fitting) + u8::from(is_latent))
    };
    match symptom {
        // Most nodes may be fine.
        _ if finding.rule == &node_cannot_mount::RULE => symptom.blames_node().then_some(0),
        Symptom::MissingClaim(_) if effect == ClaimNotCreated => Some(0),
        Symptom::MissingClaim(claim) => (effect == PodUnschedulable && is_about(claim)).then_some(1),
        Symptom::UnboundClaim(_) => (effect == ClaimPending).then_some(0),
        Symptom::NoNode { .. } if effect == PodUnschedulable && !is_latent => Some(0),
        Symptom::NoNode { said, is_about_volumes } if *is_about_volumes || said.contains("anti-affinity") => {
            shared(PodUnschedulable)
        }
        Symptom::InUse(claim, _) => shared(PodCannotStart).filter(|_| is_about(claim)),
        Symptom::AttachFailed(_) if has_rival => shared(PodCannotStart),
        Symptom::UnservedClaim(claim) => {
            (!is_latent && matches!(effect, PodCannotStart | PodUnschedulable) && is_about(claim))
                .then_some(u8::from(effect != PodCannotStart))
        }
        Symptom::NotAttached(..) | Symptom::AttachFailed(_) | Symptom::MountFailed(_) | Symptom::Starting { .. } => {
            // The scheduler does not know where a driver runs.
            let fits = effect == PodCannotStart || (effect == PodUnschedulable && symptom.lacks_driver());
            (fits && !is_latent).then_some(u8::from(effect != PodCannotStart))
        }
        _ => None,
    }
}

/// Tells whether the pod has waited long enough for Kubernetes' complaint to be the problem.
fn quoted(id: &ObjectRef, pod: &Pod, symptom: &Symptom<'_>, analysis: &mut Analysis<'_>) -> bool {
    if analysis.engine.now - pod.since < GRACE_SECONDS {
        return false;
    }
    let Some(problem) = pod_errors::problem(id, pod, symptom, analysis) else { return false };
    let (problem, stored) = (with_outdated_pod(problem, pod, analysis), analysis.object(id));
    let Some(problem) = analysis.apply_policy(problem, &Vec::from_iter(stored.as_ref().map(|stored| stored.meta())))
    else {
        return false;
    };
    let (root, is_error) = (problem.subject.clone(), problem.severity == Severity::Deny);
    analysis.graph.add_root(problem);
    if root != *id {
        wait(id, pod, &root, analysis);
    } else if is_error {
        analysis.mark_blocked_by(id);
    }
    true
}

/// A StatefulSet does not replace a pod that is not ready, so a mended template does not reach it.
fn with_outdated_pod(problem: Problem, pod: &Pod, analysis: &Analysis<'_>) -> Problem {
    let status = analysis.facts.unsettled.get(&problem.subject).and_then(|progress| progress.status.as_ref());
    let wanted = status.map(|status| &status.update_revision).filter(|revision| !revision.is_empty());
    let Some(revision) = pod.revision.as_ref().filter(|own| wanted.is_some_and(|wanted| wanted != *own)) else {
        return problem;
    };
    // The selectors make it do nothing to the pod's successor, or once the pod runs.
    let (label, fields) =
        (format!("{REVISION_LABEL}={revision}"), format!("metadata.name={},status.phase=Pending", pod.id.name));
    let delete =
        Command::kubectl(["delete", "pod", "-n", &pod.id.namespace, "-l", &label, "--field-selector", &fields]);
    let delete = delete.meaning(Repair::new(&pod.id, Change::DeletePod(revision.to_string())));
    let advice = "The pod is from an earlier template, and a StatefulSet keeps a Pending pod. \
        Delete it, so that it is made from the current one; its PVCs stay:";
    problem.with_remedy(Remedy::new(advice, [delete]))
}
