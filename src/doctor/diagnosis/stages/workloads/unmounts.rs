//! Deleted pods that have stopped but stay Terminating, because their node cannot unmount a volume.

use super::held;
use super::reporting::ByWorkload;
use crate::doctor::diagnosis::stages::prelude::*;
use crate::rules::stuck::volume_not_unmounted;

pub fn examine(by_workload: &ByWorkload<'_>, out: &mut Builder<'_>) {
    let analysis = out.analysis;
    for (id, pod) in by_workload.iter().flat_map(|(id, pods)| pods.iter().map(move |pod| (id, *pod))) {
        let since = pod.detail.as_ref().and_then(|detail| detail.lingers_since);
        let is_late = since.is_some_and(|since| analysis.engine.now - since >= GRACE_SECONDS);
        let volumes: Vec<_> = pod.claims().filter(|_| is_late).filter_map(|claim| analysis.volume_of(&claim)).collect();
        if volumes.is_empty() || analysis.is_down(&pod.node) {
            continue;
        }
        let check = match text::listed(volumes.iter().filter_map(|volume| volume.csi_driver())) {
            drivers if drivers.is_empty() => "Make sure that the node can reach the storage.".into(),
            drivers => format!(
                "Make sure that the node plugin of the driver {drivers} runs on the node, and can reach its storage."
            ),
        };
        let advice = format!(
            "{check} Kubernetes then removes the pod automatically. The error is only in the kubelet's log, under \
             UnmountVolume.\nDo not delete the pod by force: that leaves the volume mounted. For the node's pods:"
        );
        let node = ObjectRef::new(Kind::Node, "", &pod.node);
        let message = "The node cannot unmount the volumes of a deleted pod, so the pod stays Terminating.";
        let problem = analysis
            .error(&volume_not_unmounted::RULE, &node, message)
            .fix(advice, [super::reporting::pods_on(&pod.node)]);
        if out.is_stuck(&node) || out.report(problem) {
            held::by_node(id, pod, &node, "is Terminating", out);
        }
    }
}
