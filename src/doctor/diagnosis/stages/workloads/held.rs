//! The objects that wait because a node does not release a pod, or cannot take one.

use super::reporting::of_pod;
use crate::doctor::diagnosis::stages::prelude::*;
use crate::doctor::facts::Pod;

/// Makes the pod's workload, and its PVCs that are being deleted, wait for a node or a zone.
pub fn by_node(id: &ObjectRef, pod: &Pod, root: &ObjectRef, state: &str, out: &mut Builder<'_>) {
    let analysis = out.analysis;
    // What the rules predict from the missing nodes is this same outage.
    let is_same = |finding: &Finding| finding.effect == Effect::PodUnschedulable;
    out.explain(id, is_same);
    if !out.is_stuck(id) {
        out.add_wait(id, root, of_pod(id, pod, state));
        out.block_dependents(id);
    }
    for claim in pod.claims() {
        let Some(volume) = analysis.volume_of(&claim) else { continue };
        out.explain(&ObjectRef::of(Kind::PersistentVolume, &volume.metadata), is_same);
        if analysis.claim(&claim).is_some_and(|claim| claim.metadata.deletion_timestamp.is_some()) {
            let (state, commands) = match volume.is_retained() {
                true => ("Terminating", Vec::new()),
                false => (
                    "Terminating; its data is deleted with it unless you retain its PV first",
                    vec![Command::retain(&volume.metadata.name)],
                ),
            };
            out.result.graph.add_wait(&claim, id, state, commands);
        }
    }
}
