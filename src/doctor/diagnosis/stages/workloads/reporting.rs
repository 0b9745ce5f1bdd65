//! How the stages for pods put a workload into the graph.

use crate::doctor::diagnosis::stages::prelude::*;
use crate::doctor::facts::Pod;
use crate::model::{Container, VolumeMount};

pub type ByWorkload<'a> = BTreeMap<ObjectRef, Vec<&'a Pod>>;

pub fn stops_pods(finding: &Finding) -> bool {
    matches!(
        finding.effect,
        Effect::PodUnschedulable | Effect::PodCannotStart | Effect::ClaimNotCreated | Effect::AppFails
    )
}

pub fn report_blocker(problem: Problem, out: &mut Builder<'_>) {
    let id = problem.subject.clone();
    if out.report(problem) {
        out.block_dependents(&id);
    }
}

/// Reports a new problem of the workload, or of an object that the workload then waits for. Returns whether the policy
/// shows the problem.
pub fn report_for(workload: &ObjectRef, pod: &Pod, state: &str, mut problem: Problem, out: &mut Builder<'_>) -> bool {
    let analysis = out.analysis;
    // An object is the root of only one cause. A second cause is reported on the workload, and names that object.
    if out.root_message(&problem.subject).is_some_and(|known| known != problem.message) {
        problem.finding.evidence.insert(0, format!("This is about the {}.", problem.subject));
        (problem.finding.subject, problem.finding.path) = (workload.clone(), FieldPath::default());
    }
    let stored = analysis.object(workload);
    let problem = analysis.apply_policy(problem, &Vec::from_iter(stored.as_ref().map(Object::meta)));
    let (root, is_error) = (problem.subject.clone(), problem.severity == Severity::Deny);
    let is_known = problem.is_reported() && out.root_message(&root).is_some();
    if !is_known && !out.report(problem) {
        return false;
    }
    if root != *workload {
        out.add_wait(workload, &root, of_pod(workload, pod, state));
    }
    if is_error {
        out.block_dependents(workload);
    }
    true
}

/// The state of a workload, from that of its pod.
pub fn of_pod(workload: &ObjectRef, pod: &Pod, state: &str) -> String {
    if *workload == pod.id { state.into() } else { format!("its pod {} {state}", quoted(&pod.id.name)) }
}

/// The field of the workload that defines this mount of its pod. A webhook may have added the mount to the pod only.
pub fn field_of_mount(workload: &Workload, container: &Container, mount: &VolumeMount) -> Option<FieldPath> {
    let own = workload.container(&container.name)?;
    Some(workload.path_of_mount(own, own.mounts.iter().find(|own| own.path == mount.path)?))
}

pub fn pods_on(node: &str) -> Command {
    Command::kubectl(["get", "pods", "-A", "--field-selector", &format!("spec.nodeName={node}")])
}
