//! The pods that could not move if their node were drained, because of their volumes.

use super::prelude::*;
use crate::doctor::facts::Pod;
use crate::doctor::problem::PinnedPod;
use crate::model::Node;
use crate::rules::placement::{Disk, Pods, zone_of_volume};

/// `None` unless the user asks about a node, and all nodes and PVs were read.
pub fn pinned_pods(analysis: &Analysis<'_>) -> Option<Vec<PinnedPod>> {
    let node = analysis.facts.focus().filter(|id| id.kind == Kind::Node)?;
    [Kind::Node, Kind::PersistentVolume].iter().all(|kind| analysis.cx.cluster.all(*kind).complete).then_some(())?;
    // A drain leaves the pods of a DaemonSet alone.
    let movers = analysis
        .facts
        .pods
        .iter()
        .filter(|pod| pod.node == node.name && pod.is_live() && pod.owner.kind != Kind::DaemonSet);
    let pinned = movers.filter(|pod| analysis.facts.is_in_scope(&pod.id.namespace)).filter_map(|pod| {
        Some(PinnedPod {
            namespace: pod.id.namespace.clone(),
            name: pod.id.name.clone(),
            reason: why_pinned(pod, analysis)?,
        })
    });
    Some(pinned.collect())
}

fn why_pinned(pod: &Pod, analysis: &Analysis<'_>) -> Option<String> {
    let mut successor = pod.spec()?.clone();
    successor.metadata.owner_references.clear();
    successor.scheduling.node_name.clear();
    let pods = Pods::of(&successor, analysis.cx)?;
    // The successor gets new ephemeral volumes.
    let disks = pods.disks().filter(|disk| disk.is_shared());
    disks.clone().next()?;
    let others =
        pods.open_nodes().filter(|node| node.metadata.name != pod.node && !analysis.is_down(&node.metadata.name));
    let suits = |disk: &Disk<'_>, node: &Node| disk.why_unusable(node).is_none();
    if others.clone().any(|node| disks.clone().all(|disk| suits(disk, node))) {
        return None;
    }
    let unusable = disks.clone().find(|disk| !others.clone().any(|node| suits(disk, node)));
    let zone = unusable.and_then(|disk| zone_of_volume(disk.backing.volumes().first()?));
    Some(match (unusable, zone) {
        (Some(disk), _) if disk.is_node_local() => format!("{} is on this node's own disk", disk.name()),
        _ if others.clone().next().is_none() => {
            "no other ready node matches its selector, affinity and tolerations".into()
        }
        (Some(disk), Some(zone)) => {
            format!("{} is in the zone {}, where no other node can take the pod", disk.name(), quoted(zone))
        }
        (Some(disk), None) => format!("no other node can use {}", disk.name()),
        (None, _) => "no other node can use all of its volumes".into(),
    })
}
