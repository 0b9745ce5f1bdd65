use crate::rules::placement::Users;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "node-name-skips-binding",
    summary: "`nodeName` skips the scheduler, so a WaitForFirstConsumer PVC never binds",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "Only the scheduler starts the binding of a WaitForFirstConsumer PVC. The PVC reports that it waits \
        for its first consumer, and the pod reports nothing. The rule does not apply if another workload uses the PVC \
        and goes through the scheduler.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        "volumeBindingMode: WaitForFirstConsumer\n",
        CLAIM,
        TEN_GI,
        DEPLOYMENT,
        POD,
        USES_DATA,
        "      nodeName: worker # bad\n      nodeSelector: {kubernetes.io/hostname: worker} # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Pods(check)];

fn check(pods: &Pods<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let (workload, node) = (pods.workload, &pods.workload.scheduling.node_name);
    let mut waiting =
        pods.disks().filter(|disk| !node.is_empty() && disk.waits_for_scheduler && disk.selected_node().is_none());
    let never_bound = waiting.find(|disk| {
        let users = disk.claim.as_ref().map(|claim| Users::of(&workload.metadata.namespace, &claim.metadata.name, cx));
        !users.is_some_and(|users| {
            users.other_than(workload).any(|other| other.runs_pods() && other.scheduling.node_name.is_empty())
        })
    });
    let Some(disk) = never_bound else { return };
    let message = format!(
        "nodeName skips the scheduler, but {} has a WaitForFirstConsumer class, so only the scheduler can bind it.",
        disk.name()
    );
    let hostname = pods.open_nodes().next().and_then(|node| node.metadata.label(HOSTNAME_LABEL)).unwrap_or(node);
    let at = |field| workload.pod_path().join(field);
    let fix = Fix::new(format!("Replace nodeName with nodeSelector: {{{HOSTNAME_LABEL}: {}}}.", text::yaml(hostname)))
        .suggesting([
            Edit::Remove { path: at(path!["nodeName"]) },
            Edit::set(at(path!["nodeSelector", HOSTNAME_LABEL]), hostname),
        ]);
    pods.warn_of(disk, message, fix, out).path = at(path!["nodeName"]);
}
