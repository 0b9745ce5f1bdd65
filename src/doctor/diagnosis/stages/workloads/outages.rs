//! Nodes and zones that are down. Each is one root, with the workloads that cannot leave it.

use super::held;
use super::reporting::ByWorkload;
use super::symptoms::{self, Symptom};
use crate::doctor::diagnosis::stages::prelude::*;
use crate::doctor::facts::Pod;
use crate::model::Node;
use crate::rules::placement::{nodes_of_volume, zone_of_node, zone_of_volume};
use crate::rules::stuck::{node_down, volume_not_detached};
use crate::view::Answer;

const OUT_OF_SERVICE: &str = "node.kubernetes.io/out-of-service=nodeshutdown:NoExecute";
const KEEP_CLAIMS: &str = "Do not delete the PVCs: that can delete their data.";

/// Why a pod cannot run.
#[derive(Clone, Copy, PartialEq)]
enum Hold {
    /// It is on the node.
    Pod,
    /// The pod is on another node, and waits for a disk that is attached to this node.
    Attachment,
    /// No node that is up can use the pod's volume.
    Volume,
}

struct Outages<'a> {
    analysis: &'a Analysis<'a>,
    nodes: &'a Answer,
    /// Each node that has been down for long enough, and since when.
    down: HashMap<&'a str, Option<i64>>,
    zones: HashMap<&'a str, Vec<&'a str>>,
}

/// `all` also has the pods that `examined` leaves out.
pub fn examine(examined: &ByWorkload<'_>, all: &ByWorkload<'_>, out: &mut Builder<'_>) {
    let analysis = out.analysis;
    let nodes = analysis.cx.cluster.all(Kind::Node);
    let outages = Outages::of(&nodes, analysis);
    let mut roots = BTreeMap::<_, Vec<_>>::new();
    for (id, pods) in examined.iter().filter(|(id, _)| id.kind != Kind::DaemonSet) {
        let siblings = all.get(id).unwrap_or(pods);
        let holds = pods.iter().filter_map(|pod| Some((*pod, outages.hold(id, pod, siblings, out)?)));
        for (pod, (root, hold)) in holds {
            roots.entry(root).or_default().push((id, pod, hold));
        }
    }
    for (root, victims) in roots {
        let holds: Vec<_> = victims.iter().map(|(.., hold)| *hold).collect();
        let is_confined = |pod: &Pod| outages.confining_root(pod).is_some();
        let problem = match root.kind {
            Kind::Zone => outages.of_zone(&root),
            _ => outages.of_node(&root, &holds, victims.iter().any(|(_, pod, _)| is_confined(pod))),
        };
        if !out.report(analysis.apply_policy(problem, &[])) {
            continue;
        }
        for (id, pod, hold) in victims {
            let state = match hold {
                Hold::Pod if pod.is_deleted => format!("is Terminating on {}", quoted(&pod.node)),
                Hold::Pod => format!("is on {}", quoted(&pod.node)),
                Hold::Attachment => "waits for its disk".into(),
                Hold::Volume => "has no node".into(),
            };
            held::by_node(id, pod, &root, &state, out);
        }
    }
}

impl<'a> Outages<'a> {
    fn of(nodes: &'a Answer, analysis: &'a Analysis<'a>) -> Self {
        let unready =
            analysis.facts.unsettled.of_kind(Kind::Node).map(|(id, it)| (id.name.as_str(), it.unready_since()));
        let down = unready.filter(|(_, since)| since.is_none_or(|since| analysis.engine.now - since >= GRACE_SECONDS));
        let mut zones = HashMap::<_, Vec<_>>::new();
        for node in nodes.iter::<Node>() {
            zone_of_node(node).into_iter().for_each(|zone| zones.entry(zone).or_default().push(&*node.metadata.name));
        }
        Self { analysis, nodes, down: down.collect(), zones }
    }

    /// `None` if the node is up.
    fn root_of(&self, name: &str) -> Option<ObjectRef> {
        self.down.get(name)?;
        let id = ObjectRef::new(Kind::Node, "", name);
        let node = self.analysis.object(&id)?;
        let is_lost = |nodes: &Vec<&str>| nodes.len() > 1 && nodes.iter().all(|node| self.down.contains_key(node));
        let zone = node.as_a().and_then(zone_of_node).filter(|zone| self.zones.get(zone).is_some_and(is_lost));
        Some(zone.map_or(id, |zone| ObjectRef::new(Kind::Zone, "", zone)))
    }

    fn hold(&self, id: &ObjectRef, pod: &Pod, siblings: &[&Pod], out: &Builder<'_>) -> Option<(ObjectRef, Hold)> {
        pod.claims().next()?;
        if let Some(root) = self.root_of(&pod.node) {
            let matters = if pod.is_deleted { !self.is_replaced(id, pod, siblings) } else { pod.is_live() };
            return matters.then_some((root, Hold::Pod));
        }
        if pod.node.is_empty() {
            return Some((self.confining_root(pod).filter(|_| pod.is_live())?, Hold::Volume));
        }
        match symptoms::of(pod, out)? {
            Symptom::NotDetached(from) if self.analysis.engine.now - pod.since >= GRACE_SECONDS => {
                Some((self.root_of(&from.spec.node_name)?, Hold::Attachment))
            }
            _ => None,
        }
    }

    /// A Deployment or a Job starts another pod without waiting. The new pod can run, unless it needs the same disk.
    fn is_replaced(&self, id: &ObjectRef, pod: &Pod, siblings: &[&Pod]) -> bool {
        let is_exclusive = |claim: ObjectRef| {
            let claim = self.analysis.claim(&claim);
            claim.is_some_and(|claim| !claim.spec.access_modes.iter().any(|mode| mode.ends_with("Many")))
        };
        let wanted = self.analysis.object(id).and_then(|stored| stored.as_a::<Workload>()?.replicas).unwrap_or(1);
        !matches!(id.kind, Kind::StatefulSet | Kind::Pod)
            && siblings.iter().filter(|other| other.is_live()).count() >= wanted
            && !(siblings.iter().any(|other| other.is_waiting()) && pod.claims().any(is_exclusive))
    }

    /// The node or zone that a volume of the pod is tied to, if that node or zone is down or was removed.
    fn confining_root(&self, pod: &Pod) -> Option<ObjectRef> {
        pod.claims().filter_map(|claim| self.analysis.volume_of(&claim)).find_map(|volume| {
            let mut usable = nodes_of_volume(&volume, self.nodes.iter()).map(|node| node.metadata.name.as_str());
            match usable.next() {
                Some(first) => self.root_of(first).filter(|_| usable.all(|node| self.down.contains_key(node))),
                // We give an autoscaler time to add a node. A static PV may have a typo, which another rule finds.
                None if volume.is_hand_written() || self.analysis.engine.now - pod.since < GRACE_SECONDS => None,
                None => {
                    let is_gone = |zone: &&str| !self.zones.is_empty() && !self.zones.contains_key(zone);
                    zone_of_volume(&volume).filter(is_gone).map(|zone| ObjectRef::new(Kind::Zone, "", zone))
                }
            }
        })
    }

    /// When the last of them went down.
    fn since(&self, nodes: &[&str]) -> Option<String> {
        nodes.iter().filter_map(|node| *self.down.get(node)?).max().map(text::time)
    }

    fn of_node(&self, id: &ObjectRef, holds: &[Hold], is_confined: bool) -> Problem {
        let rule = if holds.contains(&Hold::Attachment) { &volume_not_detached::RULE } else { &node_down::RULE };
        let mut advice = vec!["Bring the node back.".to_owned()];
        if is_confined {
            advice.push(format!(
                "No other node can use some of its volumes. For a zonal disk, add a node in its zone. A local disk comes \
                back only with the node, or from a backup. {KEEP_CLAIMS}"
            ));
        }
        if holds.iter().any(|hold| *hold != Hold::Volume) {
            advice.push(release_by_force(&id.name));
        }
        let problem =
            Problem::new(rule, Severity::Deny, id, "The node is not ready, and pods with PVCs cannot leave it.");
        let evidence = self.since(&[&id.name]).map(|since| format!("It has not been ready since {since}."));
        problem.with_evidence(evidence).fix(advice.join("\n") + " For the node's state:", [Command::on("describe", id)])
    }

    fn of_zone(&self, id: &ObjectRef) -> Problem {
        let nodes = self.zones.get(&*id.name).map_or(&[][..], Vec::as_slice);
        let mut advice = format!(
            "Bring a node of the zone back, or add one there. {KEEP_CLAIMS}\nIf the zone is lost permanently, restore \
             its zonal volumes from backups into new PVCs in another zone."
        );
        let (state, evidence) = match nodes {
            [] => ("has no nodes", None),
            _ => {
                advice = format!("{advice}\n{}", release_by_force("NODE"));
                let since = self.since(nodes).map(|since| format!(" since {since}")).unwrap_or_default();
                let names = text::listed(nodes.iter().copied());
                ("is down", Some(format!("Its {} nodes have not been ready{since}: {names}.", nodes.len())))
            }
        };
        let message = format!("The zone {} {state}, and pods with PVCs cannot leave it.", quoted(&id.name));
        Problem::new(&node_down::RULE, Severity::Deny, id, message).with_evidence(evidence).fix(advice, [])
    }
}

/// This is advice, not one of the fix's commands, because those must be harmless.
fn release_by_force(node: &str) -> String {
    let taint = Command::kubectl(["taint", "node", node, OUT_OF_SERVICE]);
    format!(
        "From Kubernetes 1.26, `{taint}` frees a node's pods and disks.\n\
        Do that only if the machine is powered off, or it can corrupt the disks. Remove the taint once the node is fixed."
    )
}
