//! Finds one cause for the symptoms of a workload's pods.

use super::mount_errors::FailedMount;
use super::reporting::{of_pod, report_for};
use super::symptoms::{NO_VOLUME_TO_BIND, Symptom};
use super::{pod_errors, symptoms, volume_faults};
use crate::doctor::diagnosis::stages::prelude::*;
use crate::doctor::diagnosis::stages::{class_faults, deletions, refusals};
use crate::doctor::facts::{Pod, REVISION_LABEL};
use crate::rules::{Change, Repair, Target};

/// A pod that waits for storage.
struct Waiting<'a> {
    analysis: &'a Analysis<'a>,
    /// Its workload.
    id: &'a ObjectRef,
    pod: &'a Pod,
    symptom: Symptom<'a>,
}

/// Puts the workload into the graph if a pod is stuck. Otherwise returns how many may be waiting for storage.
pub fn examine(id: &ObjectRef, pods: &[&Pod], out: &mut Builder<'_>) -> usize {
    let analysis = out.analysis;
    let waiting = pods.iter().filter_map(|pod| Some(Waiting { analysis, id, pod, symptom: symptoms::of(pod, out)? }));
    let (waiting, mut is_ignored) = (Vec::from_iter(waiting), false);
    for pod in &waiting {
        let best = pod.best_finding(id, pod.competitor().is_some());
        // A user who ignores the rule has chosen to let the pod wait.
        is_ignored |= best.is_some_and(|best| !best.is_reported());
        let finding = best.filter(|best| best.is_reported());
        // Only for this symptom is the workload's finding more precise than the PVC's.
        let comes_first = finding.is_some() && matches!(pod.symptom, Symptom::UnservedClaim(_));
        if !comes_first && pod.blame_claim(out) {
            return 0;
        }
        if let Some((claim, volume, best)) = pod.volume_finding() {
            is_ignored |= !best.is_reported();
            // The workload may have a fault that has nothing to do with this PVC.
            if best.is_reported() && finding.is_none_or(|finding| finding.related.contains(&claim)) {
                out.explain(id, |other| Some(other) == finding);
                pod.blame_volume(&volume, best, out);
                return 0;
            }
        }
        if let Some(finding) = finding {
            pod.report(finding, out);
            waiting.iter().for_each(|pod| pod.adopt_claims(out));
            return 0;
        }
    }
    if !is_ignored && waiting.iter().any(|pod| pod.report_symptom(out)) {
        return 0;
    }
    let is_sign = |pod: &&Waiting<'_>| match pod.symptom {
        Symptom::NoNode { is_about_volumes, .. } => is_about_volumes,
        Symptom::Starting { kubelet_has_begun } => kubelet_has_begun && pod.pod.has_storage,
        _ => true,
    };
    waiting.iter().filter(is_sign).count()
}

impl<'a> Waiting<'a> {
    /// Returns whether a PVC or its class is the cause.
    fn blame_claim(&self, out: &mut Builder<'_>) -> bool {
        let Self { analysis, id, pod, ref symptom } = *self;
        let cause = match symptom {
            Symptom::StuckClaim(claim) | Symptom::UnservedClaim(claim) => Some(claim.clone()),
            Symptom::DeletedClaim(claim) => deletions::report(claim, out).then(|| claim.clone()),
            Symptom::MissingClaim(claim) => refusals::make_root(claim, out),
            Symptom::NoNode { said, .. } if said.contains(NO_VOLUME_TO_BIND) => {
                let is_about_topology = |finding: &Finding| finding.path.starts_with("allowedTopologies");
                symptoms::unbound_claims(pod, analysis).into_iter().find(|claim| {
                    let class = class_faults::make_root_for(claim, is_about_topology, out);
                    class.inspect(|class| out.add_wait(claim, class, "Pending, as its pod gets no node")).is_some()
                })
            }
            Symptom::MountFailed(error) | Symptom::AttachFailed(error) => pod.claims().find_map(|claim| {
                class_faults::make_root_for(&claim, |finding| class_faults::is_named_in(error, finding), out)
            }),
            _ => None,
        };
        let Some(cause) = cause else { return false };
        // The workload's findings about that PVC repeat the cause. But if the PVC failed to bind, they may explain why,
        // so we keep them.
        if !matches!(symptom, Symptom::StuckClaim(_) | Symptom::UnservedClaim(_))
            || analysis.claim(&cause).is_some_and(|claim| claim.status.phase == "Lost")
        {
            out.explain(id, |finding| !finding.rule.has(Trait::Latent) && finding.related.contains(&cause));
        }
        self.wait_for(&cause, out);
        true
    }

    fn wait_for(&self, cause: &ObjectRef, out: &mut Builder<'_>) {
        let Self { id, pod, .. } = *self;
        let state = if pod.node.is_empty() { "has no node" } else { "cannot start" };
        out.add_wait(id, cause, of_pod(id, pod, state));
        // A release that is itself the cause does not wait.
        if !matches!(cause.kind, Kind::HelmRecord | Kind::HelmRelease | Kind::K3sHelmChart) {
            out.block_dependents(id);
        }
    }

    /// The pod that uses the volume which this pod waits for.
    fn competitor(&self) -> Option<&'a Pod> {
        let other_user = || symptoms::other_user(self.pod, self.analysis);
        match self.symptom {
            Symptom::InUse(_, user) => Some(user),
            Symptom::NoNode { .. } => other_user(),
            Symptom::AttachFailed(error) if error.contains("already used by") => other_user(),
            _ => None,
        }
    }

    /// The finding on that object which best explains the symptom.
    fn best_finding(&self, on: &ObjectRef, has_competitor: bool) -> Option<&'a Finding> {
        let rank = |best: &'a Finding| Some((distance(best, &self.symptom, has_competitor)?, best));
        let ranked = self.analysis.findings.on(on).filter_map(rank);
        ranked.min_by_key(|(distance, best)| (*distance, !best.is_reported())).map(|(_, best)| best)
    }

    /// The best finding on the pod's PVs. Returns the PVC, the PV and the finding.
    fn volume_finding(&self) -> Option<(ObjectRef, ObjectRef, &'a Finding)> {
        // A disk that another pod has attached is not at fault.
        if matches!(self.symptom, Symptom::AttachFailed(_)) && self.competitor().is_some() {
            return None;
        }
        let mut suspects = volume_faults::suspects(self.pod, &self.symptom, self.analysis).into_iter();
        suspects.find_map(|(claim, volume)| self.best_finding(&volume, false).map(|best| (claim, volume, best)))
    }

    /// Makes the finding a root, unless the PV is already stuck.
    fn blame_volume(&self, volume: &ObjectRef, finding: &Finding, out: &mut Builder<'_>) {
        if !out.is_stuck(volume) {
            out.explain(volume, |other| other == finding);
            let said = pod_errors::quoted_error(self.pod, &self.symptom, self.analysis);
            out.add_root(advice::root_cause(volume, finding, self.analysis).with_evidence(said));
        }
        self.wait_for(volume, out);
    }

    fn report(&self, finding: &Finding, out: &mut Builder<'_>) {
        let Self { analysis, id, pod, ref symptom } = *self;
        let is_same = |other: &Finding| {
            other == finding
                || (other.rule == finding.rule && other.related.iter().any(|id| finding.related.contains(id)))
        };
        for workload in self.competitor().map(|other| &other.owner).into_iter().chain([id]) {
            out.explain(workload, is_same);
        }
        let said =
            pod_errors::quoted_error(pod, symptom, analysis).filter(|_| matches!(symptom, Symptom::NoNode { .. }));
        let mut problem = advice::root_cause(id, finding, analysis);
        if id.kind == Kind::StatefulSet && finding.fix.target == Target::Object {
            problem.finding.fix.alternatives.push(format!(
            "A StatefulSet keeps its Pending pod when its template changes, so delete the pod {} after the change. Its \
             PVCs stay.",
            text::quoted(&pod.id.name)
        ));
        }
        let problem = problem.with_evidence([pod_errors::state(pod, symptom)]).with_evidence(said);
        let is_other = |mount: &&FailedMount<'_>| {
            mount.culprit().is_some()
                && finding.effect == Effect::PodCannotStart
                && finding.related.iter().all(|it| it.kind != Kind::PersistentVolumeClaim)
        };
        out.add_root(
            FailedMount::all(pod, analysis)
                .iter()
                .filter(is_other)
                .fold(problem, |problem, other| other.add_to(problem)),
        );
        out.block_dependents(id);
    }

    /// Makes the pod's PVCs wait for the workload, unless they have a cause of their own.
    fn adopt_claims(&self, out: &mut Builder<'_>) {
        for claim in symptoms::unbound_claims(self.pod, self.analysis) {
            if !out.is_stuck(&claim) || symptoms::is_unserved(&claim, out) {
                out.add_wait(&claim, self.id, "Pending until the scheduler places its pod");
            }
        }
    }

    /// Reports Kubernetes' own error if the pod has waited long enough. Returns whether it was reported.
    fn report_symptom(&self, out: &mut Builder<'_>) -> bool {
        let Self { analysis, id, pod, ref symptom } = *self;
        let is_due = analysis.engine.now - pod.since >= GRACE_SECONDS;
        let problem = match symptom {
            Symptom::MountFailed(error) => {
                let mount = FailedMount::new(pod, error, analysis);
                let others = FailedMount::all(pod, analysis)
                    .into_iter()
                    .filter(|other| !other.is(error) && other.cause != mount.cause);
                let problem = || mount.problem(&mount.culprit().unwrap_or(id.clone()));
                (is_due || mount.cause.is_final())
                    .then(|| others.fold(problem(), |problem, other| other.add_to(problem)))
            }
            _ => pod_errors::problem(id, pod, symptom, analysis).filter(|_| is_due),
        };
        let state = format!("cannot start on {}", quoted(&pod.node));
        problem.is_some_and(|problem| report_for(id, pod, &state, with_outdated_pod(problem, pod, analysis), out))
    }
}

/// How well the finding explains the symptom. Lower is better, and `None` means not at all.
fn distance(finding: &Finding, symptom: &Symptom<'_>, has_competitor: bool) -> Option<u8> {
    use Effect::{ClaimNotCreated, ClaimPending, PodCannotStart, PodUnschedulable};
    let (effect, is_latent) = (finding.effect, finding.rule.has(Trait::Latent));
    let is_about = |claim: &ObjectRef| finding.related.contains(claim);
    // A shared disk can keep a pod from being scheduled or from starting. Only then is a latent finding the cause.
    let shared = |fitting: Effect| {
        let fits = has_competitor && matches!(effect, PodUnschedulable | PodCannotStart);
        fits.then_some(1 + u8::from(effect != fitting) + u8::from(is_latent))
    };
    match symptom {
        // Most nodes may be fine.
        _ if finding.rule.has(Trait::OnlyOnSomeNodes) => symptom.blames_node().then_some(0),
        Symptom::MissingClaim(_) if effect == ClaimNotCreated => Some(0),
        Symptom::MissingClaim(claim) => (effect == PodUnschedulable && is_about(claim)).then_some(1),
        Symptom::UnboundClaim(_) => (effect == ClaimPending).then_some(0),
        Symptom::NoNode { .. } if effect == PodUnschedulable && !is_latent => Some(0),
        Symptom::NoNode { said, is_about_volumes } if *is_about_volumes || said.contains("anti-affinity") => {
            shared(PodUnschedulable)
        }
        Symptom::InUse(claim, _) => shared(PodCannotStart).filter(|_| is_about(claim)),
        Symptom::AttachFailed(_) if has_competitor => shared(PodCannotStart),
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

/// A StatefulSet does not replace a pod that is not ready, so a fixed template does not reach it.
fn with_outdated_pod(problem: Problem, pod: &Pod, analysis: &Analysis<'_>) -> Problem {
    let status = analysis.facts.unsettled.get(&problem.subject).and_then(|progress| progress.status.as_ref());
    let wanted = status.map(|status| &status.update_revision).filter(|revision| !revision.is_empty());
    let Some(revision) = pod.revision.as_ref().filter(|own| wanted.is_some_and(|wanted| wanted != *own)) else {
        return problem;
    };
    // Because of the selectors, the command does not delete the pod's successor, or the pod once it runs.
    let (label, fields) =
        (format!("{REVISION_LABEL}={revision}"), format!("metadata.name={},status.phase=Pending", pod.id.name));
    let delete =
        Command::kubectl(["delete", "pod", "-n", &pod.id.namespace, "-l", &label, "--field-selector", &fields]);
    let delete = delete.meaning(Repair::new(&pod.id, Change::DeletePod(revision.to_string())));
    let advice = "The pod is from an earlier template, and a StatefulSet keeps a Pending pod. Delete the pod, so that \
        it is created from the current template. Its PVCs stay:";
    problem.fix(advice, [delete])
}
