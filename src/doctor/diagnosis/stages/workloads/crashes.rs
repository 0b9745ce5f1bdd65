//! Containers that keep crashing because of a volume.

use super::crash_causes::CrashedMount;
use super::reporting::{of_pod, report_for};
use crate::doctor::diagnosis::stages::fullness::{self, Level};
use crate::doctor::diagnosis::stages::prelude::*;
use crate::doctor::facts::{AppError, Crash, Failure, Log, Pod};

/// An app that cannot use its volume at all fails at once.
const QUICK_SECONDS: i64 = 60;
/// A pod's status keeps its last crash for as long as the pod lives.
const REMEMBERED_SECONDS: i64 = 86_400;

pub fn of<'p>(pod: &'p Pod, analysis: &'p Analysis<'p>) -> impl Iterator<Item = &'p Crash> {
    let now = analysis.engine.now;
    pod.detail.iter().flat_map(|detail| &detail.crashes).filter(move |crash| {
        crash.goes_on(now) || (crash.is_recent(now) && claim_that_may_be_full(pod, crash, analysis).is_some())
    })
}

/// The PVC that the container found full, unless the kubelet says how full it is now. A restart frees no space.
fn claim_that_may_be_full<'a>(pod: &'a Pod, crash: &Crash, analysis: &'a Analysis<'a>) -> Option<Arc<Claim>> {
    let Log::Read(Some(error @ AppError { failure: Failure::Full, .. })) = &crash.log else { return None };
    mount_of(pod, crash, error, analysis)?.claim().filter(|claim| fullness::measure(claim, analysis).is_none())
}

/// Warnings for full PVCs that crashed a container which is running again.
pub fn once_full(analysis: &Analysis<'_>, stuck: &StageResult) -> Vec<Problem> {
    let (known, mut warnings) = (Builder::new(analysis, &[stuck]), BTreeMap::new());
    for pod in analysis.facts.pods.iter().filter(|pod| pod.is_live()) {
        for crash in pod.detail.iter().flat_map(|detail| &detail.crashes) {
            let since = crash.running_since.filter(|since| analysis.engine.now - since < REMEMBERED_SECONDS);
            let Some((since, claim)) = since.zip(claim_that_may_be_full(pod, crash, analysis)) else { continue };
            let evidence = format!(
                "The container {} of the pod {} ran out of space on it, and was restarted at {}.",
                quoted(&crash.container),
                quoted(&pod.id.name),
                text::time(since)
            );
            let problem = fullness::unmeasured(&claim, evidence, analysis);
            warnings.insert(problem.subject.clone(), problem);
        }
    }
    warnings.into_values().filter(|problem| !known.is_stuck(&problem.subject)).collect()
}

/// Puts the workload into the graph if a volume is the cause. An error in a log comes before a likely cause.
pub fn examine<'a>(id: &ObjectRef, pods: &[&'a Pod], out: &mut Builder<'a>) {
    let analysis = out.analysis;
    let crashes: Vec<_> = pods.iter().flat_map(|pod| of(pod, analysis).map(move |crash| (*pod, crash))).collect();
    let is_shown = crashes.iter().any(|(pod, crash)| match &crash.log {
        Log::Read(Some(error)) if report_error(id, pod, crash, error, out) => true,
        _ => wait_for_full_volume(id, pod, crash, out),
    });
    if !is_shown && crashes.iter().all(|(_, crash)| !matches!(crash.log, Log::Read(_))) {
        crashes.iter().any(|(pod, crash)| crash.lasted <= QUICK_SECONDS && report_likely_cause(id, pod, crash, out));
    }
}

fn evidence(pod: &Pod, crash: &Crash, rest: &str) -> String {
    format!("The container {} of the pod {} keeps crashing{rest}.", quoted(&crash.container), quoted(&pod.id.name))
}

fn report_error<'a>(id: &ObjectRef, pod: &'a Pod, crash: &Crash, error: &AppError, out: &mut Builder<'a>) -> bool {
    let analysis = out.analysis;
    let Some(mount) = mount_of(pod, crash, error, analysis) else { return false };
    let at = error.path.as_deref().map(|path| format!(" at {}", quoted(path))).unwrap_or_default();
    let logged = format!("with {}{at}", quoted(error.words));
    if let Some(claim) = mount.claim().filter(|_| error.failure == Failure::Full) {
        let root = ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata);
        if !out.is_stuck(&root) && !out.report(fullness::full(&claim, analysis)) {
            return true;
        }
        out.add_wait(id, &root, of_pod(id, pod, &format!("keeps crashing {logged}")));
        out.block_dependents(id);
        return true;
    }
    let Some(problem) = mount.problem(id, error) else { return false };
    // The rule's own prediction has come true.
    out.explain(id, |finding| finding.rule == problem.rule);
    report_for(id, pod, "keeps crashing", problem.with_evidence([evidence(pod, crash, &format!(" {logged}"))]), out);
    true
}

/// Without a path, the error is about a known app's data, or about the only volume that can be full or not empty.
fn mount_of<'a>(pod: &'a Pod, crash: &Crash, error: &AppError, analysis: &'a Analysis<'a>) -> Option<CrashedMount<'a>> {
    let mut mounts = CrashedMount::all(pod, &crash.container, analysis);
    if let Some(path) = &error.path {
        let deepest = pod.spec()?.container(&crash.container)?.mount_at(path)?;
        return mounts.into_iter().find(|it| it.mount == deepest);
    }
    let has_room = |it: &CrashedMount<'_>| {
        it.claim().and_then(|claim| fullness::measure(&claim, analysis)).is_some_and(|(level, _)| level == Level::Roomy)
    };
    mounts.retain(|it| it.is_writable_storage() && !(error.failure == Failure::Full && has_room(it)));
    if let Some(data) = mounts.iter().position(CrashedMount::holds_data) {
        return Some(mounts.swap_remove(data));
    }
    mounts.retain(|_| matches!(error.failure, Failure::Full | Failure::NotEmpty));
    mounts.dedup_by_key(|it| &it.mount.volume);
    mounts.pop().filter(|_| mounts.is_empty())
}

fn wait_for_full_volume(id: &ObjectRef, pod: &Pod, crash: &Crash, out: &mut Builder<'_>) -> bool {
    let analysis = out.analysis;
    let is_full =
        |claim: &Arc<Claim>| fullness::measure(claim, analysis).is_some_and(|(level, _)| level == Level::Full);
    let mounts = CrashedMount::all(pod, &crash.container, analysis);
    let full = mounts.iter().filter(|it| it.is_writable_storage()).filter_map(CrashedMount::claim).find(is_full);
    let root = full.map(|claim| ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata));
    let Some(root) = root.filter(|root| out.is_stuck(root)) else { return false };
    out.add_wait(id, &root, of_pod(id, pod, "keeps crashing"));
    out.block_dependents(id);
    true
}

/// For a crash whose log was not read.
fn report_likely_cause<'a>(id: &ObjectRef, pod: &'a Pod, crash: &Crash, out: &mut Builder<'a>) -> bool {
    let analysis = out.analysis;
    let problem = out.take_cause(id, |finding| finding.effect == Effect::AppFails).or_else(|| {
        let mut mounts = CrashedMount::all(pod, &crash.container, analysis);
        mounts.retain(CrashedMount::is_new);
        // The audit reads no log, and would say this of every new app that crashes.
        let may_guess = crash.log == Log::Unreadable;
        let suspected = mounts.iter().find_map(|mount| mount.suspicion(id));
        suspected.or_else(|| mounts.iter().filter(|_| may_guess).find_map(|mount| mount.guess(id)))
    });
    let Some(mut problem) = problem else { return false };
    let logs =
        Command::kubectl(["logs", &pod.id.name, "-c", &crash.container, "--previous"]).in_namespace(&pod.id.namespace);
    problem.finding.fix.alternatives.push(format!("To be sure, first read the error: {logs}"));
    report_for(
        id,
        pod,
        "keeps crashing",
        problem.with_evidence([evidence(pod, crash, ", and its log was not read")]),
        out,
    );
    true
}
