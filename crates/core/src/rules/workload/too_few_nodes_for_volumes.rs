use crate::rules::placement::{Separation, cannot_share, has_place_for_all, sites};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "too-few-nodes-for-volumes",
    summary: "The nodes that can use the volumes have no room for all the pods",
    severities: Severities::Warn,
    effect: Effect::PodUnschedulable,
    traits: &[],
    explanation: "The rule reports four cases. The volumes limit the pods to fewer nodes or zones than their \
        `podAntiAffinity` or `topologySpreadConstraints` need. The volumes spread the pods over more nodes or zones \
        than their `podAffinity` allows. A DaemonSet runs on nodes that cannot use its volume. The replicas have more \
        volumes than the nodes' volume limits allow (the volumes of other pods are not counted). The rule needs the \
        cluster's Nodes.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "volumeBindingMode: WaitForFirstConsumer
allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [a]}]}] # bad
",
        TWO_NODES,
        STATEFUL_SET,
        "  replicas: 2\n",
        TEMPLATE,
        POD,
        "      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Pods(check)];

fn check(pods: &Pods<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let is_daemon = pods.workload.kind == Kind::DaemonSet;
    // Other rules report a pod with no node at all, and a volume that cannot be shared.
    if (pods.at_once() == 1 && !is_daemon)
        || !pods.all_have_a_node()
        || pods.shared_disks().any(|disk| cannot_share(pods, disk))
    {
        return;
    }
    if is_daemon {
        on_every_node(pods, out);
    } else if !pods.nodes_come_on_demand(cx) || pods.disks().any(|disk| !disk.is_new && disk.is_node_local()) {
        kept_apart(pods, out).or_else(|| kept_together(pods, out)).or_else(|| over_volume_limits(pods, out));
    }
}

fn on_every_node(pods: &Pods<'_>, out: &mut Findings<'_>) -> Option<()> {
    let open = pods.open_nodes().count();
    let served = sites(pods.usable_nodes().collect(), pods.shared_disks()).iter().map(Vec::len).max()?;
    let objecting = pods.disks().find(|disk| pods.open_nodes().any(|node| disk.why_unusable(node).is_some()));
    let disk = objecting.or_else(|| pods.disks().find(|disk| disk.narrows_nodes())).filter(|_| served < open)?;
    let message = format!("The DaemonSet runs on {open} nodes, and only {served} of them can use {}.", disk.name());
    pods.warn_of(disk, message, "Limit the DaemonSet to those nodes, or use storage that all nodes can reach.", out);
    Some(())
}

fn kept_apart(pods: &Pods<'_>, out: &mut Findings<'_>) -> Option<()> {
    let disk = pods.disks().find(|disk| disk.narrows_nodes())?;
    let (separation, room) = Separation::all(pods.workload)
        .find_map(|separation| separation.room(pods, 0).map(|room| (separation, room)))?;
    let message = format!(
        "Only {room} of {} pods can run: {} keeps them apart by {}, and the volume {} can be used in too few such \
         places.",
        pods.count(),
        separation.field,
        text::quoted(separation.key),
        text::quoted(&disk.volume.name)
    );
    let fix =
        format!("Make {} a preference, run fewer replicas, or give the pods volumes in more places.", separation.field);
    pods.warn_of_count(disk, message, fix, out).path = separation.path;
    Some(())
}

fn kept_together(pods: &Pods<'_>, out: &mut Findings<'_>) -> Option<()> {
    let disk = pods.disks().find(|disk| !disk.is_shared() && disk.narrows_nodes())?;
    let term = pods.workload.terms_keeping_together().find(|term| !has_place_for_all(pods, &term.topology_key))?;
    let message = format!(
        "podAffinity keeps the {} pods together by {}, but no single place can use the volume {} of every pod.",
        pods.count(),
        text::quoted(&term.topology_key),
        text::quoted(&disk.volume.name)
    );
    let fix = "Make podAffinity a preference, or give the pods volumes in one place.";
    pods.warn_of(disk, message, fix, out).path = pods.workload.pod_path().join(path!["affinity", "podAffinity"]);
    Some(())
}

fn over_volume_limits(pods: &Pods<'_>, out: &mut Findings<'_>) -> Option<()> {
    let group = pods.groups.first()?;
    let (disk, room) = group.disks().filter(|disk| !disk.is_shared() && disk.claim.is_some()).find_map(|disk| {
        let shared = group.claims_of(&disk.driver).filter(|disk| disk.is_shared()).count();
        let own = group.claims_of(&disk.driver).count() - shared;
        let room = pods.usable_nodes().try_fold(0, |room: usize, node| {
            let more = disk.on_node(node)?.volume_limit()?.saturating_sub(shared).checked_div(own)?;
            Some(room.saturating_add(more)).filter(|room| *room < pods.count())
        });
        Some((disk, room?))
    })?;
    let message = format!(
        "Only {room} of {} pods can run: their allowed nodes accept no more volumes of the driver {}.",
        pods.count(),
        text::quoted(&disk.driver)
    );
    pods.warn_of_count(disk, message, "Add nodes, or run fewer replicas.", out);
    Some(())
}
