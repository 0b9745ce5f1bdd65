//! Pods that the kubelet has evicted because of their use of the node's disk.

use super::reporting::report_for;
use crate::doctor::diagnosis::stages::prelude::*;
use crate::doctor::facts::{Pod, Reason};
use crate::model::{Node, PodVolume, VolumeSource};
use crate::rules::stuck::evicted_for_disk;

const RECENT_SECONDS: i64 = 3600;
const PRESSURE_TAINT: &str = "node.kubernetes.io/disk-pressure";

/// An evicted pod stays for weeks. So only the newest eviction counts, and only while its cause may still exist.
pub fn examine(id: &ObjectRef, pods: &[&Pod], out: &mut Builder<'_>) {
    let analysis = out.analysis;
    let evictions = pods.iter().filter_map(|pod| {
        let own = pod.detail.as_ref().and_then(|detail| detail.eviction.as_deref()).map(|words| (pod.since, words));
        // A StatefulSet replaces its pod at once, and only the Event is left.
        let event = analysis.facts.events.of_name(&pod.id, Reason::Evict).first();
        let event = event.filter(|event| own.is_some() || event.message.contains("EmptyDir"));
        Some((*pod, event.map(|event| (event.time, &*event.message)).or(own)?))
    });
    let Some((pod, (time, words))) = evictions.max_by_key(|(_, (time, _))| *time) else { return };
    let is_recent = analysis.engine.now - time < RECENT_SECONDS;
    let problem = match words.contains("limit") && !words.contains("low on resource") {
        true => over_limit(id, pod, words, analysis),
        false => short_of_space(pod, is_recent, analysis),
    };
    let Some(mut problem) = problem else { return };
    if !is_recent && problem.subject == *id {
        (problem.finding.severity, problem.finding.rule_severity) = (Severity::Warn, Severity::Warn);
        problem
            .finding
            .fix
            .alternatives
            .push("If this happened only once, delete the evicted pod to end this warning.".into());
    }
    let said = format!("The kubelet evicted the pod {}: {}", quoted(&pod.id.name), quote::on_one_line(words));
    report_for(id, pod, "was evicted", problem.with_evidence([said]), out);
}

/// `None` if the limit has changed since.
fn over_limit(id: &ObjectRef, pod: &Pod, words: &str, analysis: &Analysis<'_>) -> Option<Problem> {
    let stored = analysis.object(id);
    let workload = stored.as_ref().and_then(Object::as_a::<Workload>).or(pod.spec())?;
    let new = |message: String| Problem::new(&evicted_for_disk::RULE, Severity::Deny, id, message);
    let fix = |advice: &str| advice::for_pod_template(id, pod, advice, analysis);
    if !words.contains("EmptyDir") {
        let is_current = !analysis.facts.pods.is_superseded(pod);
        let advice =
            "Raise the ephemeral-storage limit, or mount a PVC where the app writes. Logs and emptyDirs count too.";
        return is_current.then(|| {
            new("A pod was evicted, as it used more than its ephemeral-storage limit.".into()).with_fix(fix(advice))
        });
    }
    let limit_of = |volume: &PodVolume| match &volume.source {
        VolumeSource::EmptyDir { size_limit: Some(limit), .. } => Some(limit.to_string()),
        _ => None,
    };
    let is_named = |volume: &PodVolume, limit: &str| {
        words.contains(&format!("{} exceeds the limit {}", quoted(&volume.name), quoted(limit)))
    };
    let (volume, limit) = workload
        .volumes
        .iter()
        .find_map(|volume| limit_of(volume).filter(|limit| is_named(volume, limit)).map(|limit| (volume, limit)))?;
    let message = format!(
        "A pod was evicted, as its emptyDir {} grew past its sizeLimit of {limit}. The files in it are lost.",
        quoted(&volume.name)
    );
    let advice = "Raise the sizeLimit, or have the app write less. For data that must last, use a PVC.";
    Some(new(message).at(workload.path_of(volume).join(path!["sizeLimit"])).with_fix(fix(advice)))
}

fn short_of_space(pod: &Pod, is_recent: bool, analysis: &Analysis<'_>) -> Option<Problem> {
    let id = ObjectRef::new(Kind::Node, "", &pod.node);
    let stored = analysis.object(&id)?;
    let is_still_short = stored.as_a::<Node>()?.spec.taints.iter().any(|taint| taint.key == PRESSURE_TAINT);
    let advice = "Free space on the node, or give it a larger disk. Images, logs, emptyDirs and hostPath volumes use \
        that disk. An ephemeral-storage limit keeps one pod from filling it. For the node's state:";
    let problem = Problem::new(
        &evicted_for_disk::RULE,
        Severity::Deny,
        &id,
        "The node's disk was nearly full, so the kubelet evicted pods.",
    );
    (is_recent || is_still_short).then(|| problem.fix(advice, [Command::on("describe", &id)]))
}
