use crate::rules::placement::{Disk, Unusable};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "node-cannot-mount",
    summary: "The scheduler may pick a node that does not run the driver, or cannot use the disk",
    severities: Severities::Warn,
    effect: Effect::PodCannotStart,
    traits: &[Trait::OnlyOnSomeNodes],
    explanation: "The scheduler does not check which nodes run a CSI driver, or which machine types can use a type of \
        disk. So the pod hangs whenever it lands on the wrong node. If a node is newer than all the nodes that have \
        the driver, we assume that the driver is still registering there. `doctor` does not assume this. A missing \
        driver is not reported if its CSIDriver has `preventPodSchedulingIfMissing`, which the scheduler follows from \
        Kubernetes 1.37.",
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

/// Nodes whose ages differ by no more than this were created together.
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
                    "Run the driver's node plugin on all of the pod's allowed nodes, or limit the pod to nodes that \
                     have it.",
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
