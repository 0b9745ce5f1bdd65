use crate::rules::placement::{Disk, Unusable};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "node-cannot-mount",
    summary: "The scheduler may pick a node that lacks the driver, or cannot take the disk",
    severities: Severities::Warn,
    effect: Effect::PodCannotStart,
    traits: &[Trait::OnlyOnSomeNodes],
    explanation: "The scheduler looks neither at which nodes run a CSI driver nor at which machines take a type of disk, so \
        the pod hangs whenever it lands on the wrong one. A node that is newer than all that have the driver is taken to be \
        still registering it, except by `doctor`. A missing driver is not reported if its CSIDriver has \
        `preventPodSchedulingIfMissing`, which the scheduler follows from Kubernetes 1.37.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "volumeBindingMode: WaitForFirstConsumer\n",
        TWO_NODES,
        "---
{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a1}, spec: {drivers: [{name: ebs.csi.aws.com, nodeID: a1}]}}
",
        STATEFUL_SET,
        TEMPLATE,
        POD,
        "      nodeSelector: {topology.kubernetes.io/zone: a} # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Pods(check)];

/// Nodes that are this close in age came together.
const SECONDS_APART: i64 = 60;

fn check(pods: &Pods<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let may_object = |disk: &&Disk<'_>| pods.has_unseen_limits(disk);
    // Other rules report a pod with no node at all, and a DaemonSet.
    if pods.workload.kind == Kind::DaemonSet || !pods.disks().any(|disk| may_object(&disk)) || !pods.all_have_a_node() {
        return;
    }
    for group in &pods.groups {
        let is_schedulable =
            |node: &&Node| group.disks().all(|disk| disk.why_unusable(node).is_none_or(Unusable::is_unseen));
        for disk in group.disks().filter(may_object) {
            let newest = pods
                .nodes()
                .filter(|node| disk.on_node(node).is_some())
                .filter_map(|node| node.metadata.created())
                .max();
            let is_registering = |node: &Node| {
                !cx.is_applied()
                    && node.metadata.created().zip(newest).is_some_and(|(own, newest)| own > newest + SECONDS_APART)
            };
            let mut unusable =
                pods.open_nodes().filter(is_schedulable).filter_map(|node| Some((node, disk.why_unusable(node)?)));
            let (node, reason, fix) = match unusable
                .find(|(node, why)| matches!(why, Unusable::Unfit(_)) || !is_registering(node))
            {
                Some((node, Unusable::Unfit(unfit))) => (node, unfit.problem.clone(), unfit.fix.as_str()),
                Some((node, _)) => (
                    node,
                    format!("the driver {} does not run there", text::quoted(&disk.driver)),
                    "Run the driver's node plugin on every node that is open to the pod, or keep the pod to those that have it.",
                ),
                None => continue,
            };
            let node = text::quoted(&node.metadata.name);
            let message =
                format!("The scheduler may put a pod on the node {node}, which cannot use {}: {reason}.", disk.name());
            pods.warn_of(disk, message, Fix::in_cluster(fix), out);
            return;
        }
    }
}
