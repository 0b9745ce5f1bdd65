use crate::rules::placement::{Backing, Disk, PodGroup, Unusable, contradiction};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "no-node-for-volumes",
    summary: "None of the nodes that the pod may run on can use its volumes",
    severities: Severities::Warn,
    effect: Effect::PodUnschedulable,
    traits: &[],
    explanation: "The rule takes the nodes that the pod's `nodeName`, `nodeSelector`, affinity and tolerations allow. \
        It tests them against each PV's `nodeAffinity` and zone labels, and against the StorageClass's \
        `allowedTopologies` and free capacity. It also checks which nodes run the driver, their volume limits, and \
        which machine types can use the disk. The rule skips a pod that has no node even without its volumes. If the \
        Nodes are not known, or Karpenter creates them on demand, the rule reports only problems that no new node \
        could fix.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        "volumeBindingMode: WaitForFirstConsumer
allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [eu-west-1a]}]}]
",
        CLAIM,
        TEN_GI,
        DEPLOYMENT,
        RECREATE,
        POD,
        USES_DATA,
        "      nodeSelector: {topology.kubernetes.io/zone: eu-west-1b} # bad
      nodeSelector: {topology.kubernetes.io/zone: eu-west-1a} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Pods(check)];

fn check(pods: &Pods<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    // Report only the first pod that has no node.
    for group in pods.groups.iter().filter(|group| !pods.open_nodes().any(|node| group.fits(node))) {
        let may_change = pods.nodes_come_on_demand(cx) && !group.disks().any(Disk::is_node_local);
        let is_reported = match pods.open_nodes().next() {
            Some(_) if !may_change => by_nodes(pods, group, out),
            _ => by_labels(pods, group, out),
        };
        if is_reported.is_some() {
            return;
        }
    }
}

fn by_nodes(pods: &Pods<'_>, group: &PodGroup<'_>, out: &mut Findings<'_>) -> Option<()> {
    let open = pods.open_nodes();
    let mut left: Vec<_> = open.clone().collect();
    for (index, disk) in group.disks().enumerate() {
        let why_unusable = left.iter().filter_map(|node| disk.why_unusable(node)).max_by_key(|why| why.is_unseen());
        left.retain(|node| disk.why_unusable(node).is_none());
        let Some(why_unusable) = why_unusable.filter(|_| left.is_empty()) else { continue };
        let (reason, remedy) = explain(disk, why_unusable, open.clone());
        let competitor =
            group.disks().take(index).find(|other| open.clone().any(|node| other.why_unusable(node).is_some()));
        let finding = match competitor.filter(|_| open.clone().any(|node| disk.why_unusable(node).is_none())) {
            Some(competitor) => {
                let message = format!(
                    "No node can use both {} and {}. For the second, {reason}.",
                    competitor.name(),
                    disk.name()
                );
                let finding = pods.warn_of(disk, message, Fix::in_cluster(ONE_PLACE), out);
                finding.related.extend(competitor.related());
                finding
            }
            None => {
                let message =
                    format!("No node can run the pod with {}: {reason}.{}", disk.name(), elsewhere(pods, disk));
                pods.warn_of(disk, message, remedy, out)
            }
        };
        // The scheduler does not know about these limits, or `nodeName` skips the scheduler.
        if why_unusable.is_unseen() || !pods.workload.scheduling.node_name.is_empty() {
            finding.effect(Effect::PodCannotStart);
        }
        return Some(());
    }
    let (disk, needed, limit) =
        left.iter().filter_map(|node| group.over_limit(node)).max_by_key(|(.., limit)| *limit)?;
    let driver = text::quoted(&disk.driver);
    let message =
        format!("The pod has {needed} volumes of the driver {driver}, but no allowed node accepts more than {limit}.");
    pods.warn_of(disk, message, "Use fewer volumes, or let the pod run on nodes with a higher volume limit.", out);
    Some(())
}

const ONE_PLACE: &str =
    "A pod's volumes must be in the same place. Copy one to a new volume in the same place as the other.";

fn explain<'n>(disk: &Disk<'_>, why_unusable: Unusable<'_>, mut open: impl Iterator<Item = &'n Node>) -> (String, Fix) {
    const MOVE_THE_POD: &str =
        "Let the pod run where the volume is, or bring a node back there. A volume does not move.";
    let limit = disk
        .constraint
        .first_label()
        .map(|(key, values)| format!(" ({}: {})", text::printable(key), text::listed(values)));
    let limit = limit.unwrap_or_default();
    let (reason, fix) = match (why_unusable, &disk.backing) {
        (Unusable::Unfit(unfit), _) => {
            let value = open
                .find(|node| unfit.includes(&node.metadata.labels))
                .and_then(|node| node.metadata.label(&unfit.label));
            let label = text::quoted(&format!("{}={}", unfit.label, value.unwrap_or_default()));
            (format!("on the nodes with {label}, {}", unfit.problem), unfit.fix.as_str())
        }
        (Unusable::NoDriver { .. }, _) => (
            format!("the driver {} runs on none of the pod's allowed nodes", text::quoted(&disk.driver)),
            "Run the driver's node plugin on those nodes, or let the pod run where it does.",
        ),
        (Unusable::NoCapacity, _) => (
            "its class's CSIStorageCapacity objects show no room on the pod's allowed nodes".into(),
            "Request less, add storage, or let the pod run where there is room.",
        ),
        (Unusable::OtherNodeSelected, _) => (
            format!("its PV is to be created on the node {}", text::quoted(disk.selected_node().unwrap_or_default())),
            "If that node is gone, remove the PVC's annotation volume.kubernetes.io/selected-node.",
        ),
        (Unusable::ZoneLabel, _) => {
            ("its PV's zone and region labels match none of the pod's allowed nodes".into(), MOVE_THE_POD)
        }
        (Unusable::Constraint, Backing::Volume(volume)) => (
            format!("its PV {} is tied to other nodes by nodeAffinity{limit}", text::quoted(&volume.metadata.name)),
            MOVE_THE_POD,
        ),
        (Unusable::Constraint, Backing::Provisioned(class)) => (
            format!("the class {} is limited to other nodes by allowedTopologies{limit}", text::quoted(class.name())),
            "Let the pod run there, or use a class that allows its nodes.",
        ),
        (Unusable::Constraint, _) => (
            format!("each free PersistentVolume that fits is tied to other nodes by nodeAffinity{limit}"),
            "Let the pod run where one of them is, or create a PV on one of the pod's nodes.",
        ),
    };
    (reason, Fix::in_cluster(fix))
}

/// What keeps the pod from the nodes that could use the volume.
fn elsewhere(pods: &Pods<'_>, disk: &Disk<'_>) -> String {
    let Some(node) = pods.nodes().find(|node| disk.why_unusable(node).is_none()) else {
        return " No other node can use it either.".into();
    };
    let cause = match pods.repelling_taint(node) {
        Some(taint) if pods.selects(node) => format!("its taint {} keeps the pod away", text::quoted(&taint.key)),
        _ if pods.selects(node) => "it is cordoned".into(),
        _ => format!("the pod's {} rules it out", pods.narrowing_fields()),
    };
    format!(" The node {} could, but {cause}.", text::quoted(&node.metadata.name))
}

fn by_labels(pods: &Pods<'_>, group: &PodGroup<'_>, out: &mut Findings<'_>) -> Option<()> {
    let mut before = vec![&pods.constraint];
    if contradiction([&pods.constraint], pods.budget).is_some() {
        return None;
    }
    for disk in group.disks() {
        before.push(&disk.constraint);
        let Some(key) = contradiction(before.iter().copied(), pods.budget).map(text::quoted) else { continue };
        let (reason, remedy) = explain(disk, Unusable::Constraint, std::iter::empty());
        let (other, remedy) = match contradiction([&pods.constraint, &disk.constraint], pods.budget) {
            Some(_) => (format!("The pod's {}", pods.narrowing_fields()), remedy),
            None => ("Another volume of the pod".into(), Fix::in_cluster(ONE_PLACE)),
        };
        let message =
            format!("No node can run the pod with {}: {reason}. {other} asks for another {key}.", disk.name());
        pods.warn_of(disk, message, remedy, out);
        return Some(());
    }
    None
}
