use crate::rules::placement::{Backing, Disk, Separation, sites};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "zonal-volume-bound-early",
    summary: "A zonal disk is created before the pod has a node, maybe in the wrong zone",
    severities: Severities::Warn,
    effect: Effect::PodUnschedulable,
    traits: &[],
    explanation: "With `volumeBindingMode: Immediate`, the provisioner picks a zone without looking at the pod. It may \
        pick the wrong zone if the pod cannot run in every zone, has two zonal PVCs of this kind, or must run together \
        with or apart from its other replicas. The templates of a StatefulSet get the same zone for one pod, so they \
        do not conflict with each other. The rule needs the cluster's Nodes.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        "volumeBindingMode: WaitForFirstConsumer # good\n",
        TWO_NODES,
        CLAIM,
        TEN_GI,
        DEPLOYMENT,
        RECREATE,
        POD,
        USES_DATA,
        "      nodeSelector: {topology.kubernetes.io/zone: a}\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Pods(check)];

fn check(pods: &Pods<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let is_kept_together = pods.workload.terms_keeping_together().next().is_some();
    for group in &pods.groups {
        let early: Vec<_> = group.disks().filter_map(|disk| Some((disk, blind_class(disk)?))).collect();
        let Some((disk, class)) = early.first().copied() else { continue };
        let zones = |nodes: &mut dyn Iterator<Item = &Node>| -> BTreeSet<String> {
            nodes.flat_map(|node| disk.place_of(node)).flatten().map(String::from).collect()
        };
        // We count a tainted node only if it has the driver.
        let counts = |node: &&Node| disk.on_node(node).is_some() || node.spec.taints.is_empty();
        let possible = zones(&mut pods.nodes().filter(|node| disk.why_unusable(node).is_none()).filter(counts));
        let usable = zones(&mut pods.open_nodes().filter(|node| group.fits(node)));
        let mut wrong = possible.difference(&usable).map(String::as_str).peekable();
        let competitor = early.iter().skip(1).find(|(other, _)| disk.volume.is_listed() || other.volume.is_listed());
        let is_one_zone_too_small = || {
            let sites = sites(pods.usable_nodes().collect(), std::iter::once(disk));
            let is_too_small = |apart: Separation<'_>| sites.iter().any(|site| apart.is_too_tight(site, pods));
            pods.at_once() > 1 && Separation::all(pods.workload).any(is_too_small)
        };
        let risk = match competitor {
            _ if usable.is_empty() => continue,
            _ if wrong.peek().is_some() && !(pods.nodes_come_on_demand(cx) && pods.narrowing_fields().is_empty()) => {
                format!("in {}, where the pod cannot run", text::listed(wrong))
            }
            Some((other, _)) if possible.len() > 1 => {
                format!("in another zone than {}, and then no node has both", other.name())
            }
            None if possible.len() > 1 && !disk.is_shared() && pods.at_once() > 1 && is_kept_together => {
                "in another zone for each pod, while podAffinity keeps the pods together".into()
            }
            // The provisioner spreads only a StatefulSet's volumes over the zones.
            None if possible.len() > 1 && !disk.is_shared() && disk.volume.is_listed() && is_one_zone_too_small() => {
                "in the same zone for all pods, which has no room to keep them apart".into()
            }
            _ => continue,
        };
        let message = format!(
            "The class {} binds Immediate, so {} may be created {risk}.",
            text::quoted(class.name()),
            disk.name()
        );
        let fix = Fix::new("Use a class with volumeBindingMode: WaitForFirstConsumer.")
            .or("If the PVC or StatefulSet exists already, leave its storageClassName as it is, and create the class \
             again with that mode. Existing volumes keep their data.");
        pods.warn_of(disk, message, fix, out);
        return;
    }
}

/// The class, if it has not picked a zone for the disk yet, and will pick one without looking at the pod.
fn blind_class<'d>(disk: &'d Disk<'_>) -> Option<&'d Class> {
    let Backing::Provisioned(class) = &disk.backing else { return None };
    let names_zone = |key: &String| ["zone", "availability"].iter().any(|word| key.to_lowercase().contains(word));
    // A clone is created in the same place as its source.
    let is_clone = disk.claim.as_ref().is_some_and(|claim| claim.origin() == Some(Origin::Clone));
    (!class.binds_late() && disk.is_zonal() && !is_clone && !class.parameters.keys().any(names_zone)).then_some(class)
}
