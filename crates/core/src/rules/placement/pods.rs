//! A workload's pods with their volumes, and the nodes that they may run on.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::constraints::Constraint;
use super::disk::Disk;
use super::node_census::{NodeCensus, NodesByValue};
use super::replicas::Replicas;
use crate::catalogue::CONVENTIONS;
use crate::catalogue::UnfitNodes;
use crate::model::*;
use crate::rules::binding::reserved_volume;
use crate::rules::{Budget, Context, Finding, Findings, Fix};
use crate::view::Answer;
use crate::view::Known;

/// How many of a StatefulSet's PVCs are looked up. Each costs the server a live read or two.
const MAX_CLAIMS: usize = 300;
const MAX_CLAIMS_IN_ADMISSION: usize = 8;
/// No node accepts anywhere near this many volumes.
const MAX_VOLUMES: usize = 300;

pub struct Pods<'a> {
    pub workload: &'a Workload,
    pub groups: Vec<PodGroup<'a>>,
    pub replicas: Replicas,
    /// What the pod template says about node labels.
    pub constraint: Constraint,
    /// Empty if the Nodes are not known. Manifests list no Nodes, so an empty list counts as not known.
    nodes: Answer,
    /// The `nodes` that the template may select. This is all of them, unless the template names one host.
    candidates: Answer,
    /// Whether to assume that there are several nodes when we know of none. A live cluster whose Nodes we cannot read
    /// may have only one.
    pub assumes_nodes: bool,
    is_all_serverless: bool,
    pub budget: Budget<'a>,
}

/// Pods whose volumes are alike.
pub struct PodGroup<'a> {
    /// 1 for a DaemonSet, and where `replicas` is not known.
    pub count: usize,
    pub disks: Vec<Rc<Disk<'a>>>,
}

impl<'a> Pods<'a> {
    /// `None` if the workload runs no pod of its own, or no pod with storage.
    pub fn of(workload: &'a Workload, cx: &Context<'a>) -> Option<Self> {
        if !workload.runs_pods() || workload.volumes.len() > MAX_VOLUMES || cx.budget.is_spent() {
            return None;
        }
        let common: Vec<_> = workload.volumes.iter().filter_map(|volume| disk(workload, volume, cx)).collect();
        let replicas = Replicas::of(workload, cx);
        let groups = match workload.templates.iter().any(|template| !template.ephemeral) {
            true => stateful_groups(workload, replicas.ordinals(workload), &common, cx),
            false if common.is_empty() => return None,
            false => vec![PodGroup { count: replicas.count, disks: common }],
        };
        let nodes = Some(cx.cluster.all(Kind::Node)).filter(|nodes| nodes.complete).unwrap_or_default();
        let assumes_nodes = nodes.objects().is_empty() && (nodes.complete || cx.lacks_generated());
        let serverless = &CONVENTIONS.serverless_nodes;
        let is_all_serverless =
            nodes.iter::<Node>().all(|node| node.metadata.label(&serverless.label) == Some(&serverless.value));
        let constraint = Some(Constraint::of_pod(&workload.scheduling, cx.budget));
        let constraint = constraint.filter(|it| !cx.any_unknown(it.texts())).unwrap_or_default();
        let candidates = match constraint.only_host() {
            Some(host) => Answer::new(by_label(&nodes, HOSTNAME_LABEL).get(host).cloned().unwrap_or_default(), true),
            None => nodes.clone(),
        };
        Some(Self {
            workload,
            groups,
            replicas,
            constraint,
            nodes,
            candidates,
            assumes_nodes,
            is_all_serverless,
            budget: cx.budget,
        })
    }

    pub fn node_count(&self) -> usize {
        self.nodes.objects().len()
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> + Clone {
        self.nodes.iter().take_while(|_| self.budget.spend(1))
    }

    /// The nodes that the pods could run on if they had no volumes.
    pub fn open_nodes(&self) -> impl Iterator<Item = &Node> + Clone {
        self.candidates.iter().take_while(|_| self.budget.spend(1)).filter(|node| self.is_open(node))
    }

    fn is_open(&self, node: &Node) -> bool {
        let pod = &self.workload.scheduling;
        let passes_cordon = self.workload.kind == Kind::DaemonSet || !pod.node_name.is_empty();
        self.selects(node)
            && self
                .budget
                .spend((node.spec.taints.len() + usize::from(node.spec.unschedulable)) * pod.tolerations.len())
            && self.repelling_taint(node).is_none()
            && (!node.spec.unschedulable || passes_cordon || pod.tolerates(&Taint::cordon()))
    }

    pub fn selects(&self, node: &Node) -> bool {
        let (pod, name) = (&self.workload.scheduling, node.metadata.name.as_str());
        let accepts = |field: &Expression| self.budget.spend(field.steps()) && field.accepts(Some(name));
        let is_named = |term: &NodeTerm| term.match_fields.iter().all(accepts);
        (pod.node_name.is_empty() || pod.node_name == name)
            && self.constraint.allows(node, self.budget)
            && pod.node_affinity().is_none_or(|affinity| affinity.node_selector_terms.iter().any(is_named))
    }

    pub fn repelling_taint<'n>(&self, node: &'n Node) -> Option<&'n Taint> {
        let pod = &self.workload.scheduling;
        // Kubernetes lets a DaemonSet run on unhealthy nodes, and EKS puts other pods on Fargate by itself.
        let is_waived = |taint: &Taint| match self.workload.kind {
            Kind::DaemonSet => taint.key.starts_with("node.kubernetes.io/"),
            _ => {
                !pod.node_name.is_empty() || (self.is_all_serverless && taint.key == CONVENTIONS.serverless_nodes.label)
            }
        };
        node.spec
            .taints
            .iter()
            .find(|taint| taint.effect != "PreferNoSchedule" && !is_waived(taint) && !pod.tolerates(taint))
    }

    /// Whether some pod can run on the node with all its volumes.
    pub fn can_use(&self, node: &Node) -> bool {
        self.is_open(node) && self.groups.iter().any(|group| group.fits(node))
    }

    /// Whether the pods may run on a node that meets the PV's affinity.
    pub fn can_reach(&self, volume: &Volume) -> bool {
        let constraint = Constraint::of_volume(volume);
        self.open_nodes().any(|node| constraint.allows(node, self.budget))
    }

    pub fn usable_nodes(&self) -> impl Iterator<Item = &Node> + Clone {
        self.open_nodes().filter(|node| self.groups.iter().any(|group| group.fits(node)))
    }

    /// Whether each pod has a node, as far as is known.
    pub fn all_have_a_node(&self) -> bool {
        self.groups.iter().all(|group| self.open_nodes().any(|node| group.fits(node)))
    }

    /// An autoscaler such as Karpenter creates a node to suit a pod's volumes, so the existing nodes prove little.
    pub fn nodes_come_on_demand(&self, cx: &Context<'_>) -> bool {
        !cx.is_applied() && CONVENTIONS.on_demand_node_labels.iter().any(|label| self.any_node_by(label, |_| true))
    }

    /// Whether some node with this label passes the test. The test must not read any other label.
    fn any_node_by(&self, label: &str, test: impl Fn(&Node) -> bool) -> bool {
        by_label(&self.nodes, label).values().filter_map(|nodes| nodes.first()?.as_a()).any(test)
    }

    /// How many values this label has among all nodes.
    pub(super) fn count_values(&self, label: &str) -> usize {
        if self.budget.spend(self.node_count()) { by_label(&self.nodes, label).len() } else { 0 }
    }

    /// Whether some node may be unable to use the volume, for a reason that the scheduler ignores.
    pub fn has_unseen_limits(&self, disk: &Disk<'_>) -> bool {
        let is_met = |unfit: &&UnfitNodes| self.any_node_by(&unfit.label, |node| unfit.includes(&node.metadata.labels));
        disk.unfit_nodes.iter().any(is_met) || (1..self.node_count()).contains(&disk.driver_nodes.objects().len())
    }

    pub fn count(&self) -> usize {
        self.groups.iter().map(|group| group.count).sum()
    }

    /// How many pods must run at once. The pods of a Job can take turns.
    pub fn at_once(&self) -> usize {
        if self.workload.is_job() { 1 } else { self.count() }
    }

    /// Whether an update stops no pod until a new pod is ready. A percentage is computed only from `replicas`, so the
    /// answer is false if an autoscaler raises the count.
    pub fn surges_first(&self) -> bool {
        self.workload.rollout == (Rollout::Surges { unavailable: 0 })
            && self.workload.replicas.is_none_or(|own| own == self.count())
    }

    /// The volumes that all pods have in common.
    pub fn shared_disks(&self) -> impl Iterator<Item = &Disk<'a>> + Clone {
        self.groups.first().into_iter().flat_map(PodGroup::disks).filter(|disk| disk.is_shared())
    }

    /// Each volume once.
    pub fn disks(&self) -> impl Iterator<Item = &Disk<'a>> + Clone {
        let groups = self.groups.iter().enumerate();
        groups.flat_map(|(index, group)| group.disks().filter(move |disk| index == 0 || !disk.volume.is_listed()))
    }

    /// The pod template's fields that narrow the choice of nodes, for a message.
    pub fn narrowing_fields(&self) -> String {
        let pod = &self.workload.scheduling;
        let fields = [
            ("nodeName", !pod.node_name.is_empty()),
            ("nodeSelector", !pod.node_selector.is_empty()),
            ("nodeAffinity", pod.node_affinity().is_some()),
        ];
        fields.into_iter().filter(|(_, is_set)| *is_set).map(|(field, _)| field).collect::<Vec<_>>().join(" or ")
    }

    /// A warning at the volume's field. It involves the PVC, and the PV or class behind the PVC.
    pub fn warn_of<'o>(
        &self,
        disk: &Disk<'_>,
        message: impl Into<String>,
        fix: impl Into<Fix>,
        out: &'o mut Findings<'_>,
    ) -> &'o mut Finding {
        let finding = out.warn(self.workload.path_of(disk.volume), message, fix);
        finding.related = disk.related();
        finding
    }

    /// Like `warn_of`, for a problem caused by the number of pods. It names the autoscaler that sets that number, if
    /// any.
    pub fn warn_of_count<'o>(
        &self,
        disk: &Disk<'_>,
        mut message: String,
        fix: impl Into<Fix>,
        out: &'o mut Findings<'_>,
    ) -> &'o mut Finding {
        if let Some(autoscaler) = &self.replicas.autoscaler {
            message += &format!(" The {autoscaler} does not let the replicas go below its minReplicas.");
        }
        self.warn_of(disk, message, fix, out)
    }
}

impl<'a> PodGroup<'a> {
    pub fn disks(&self) -> impl Iterator<Item = &Disk<'a>> + Clone {
        self.disks.iter().map(Rc::as_ref)
    }

    pub fn fits(&self, node: &Node) -> bool {
        self.disks().all(|disk| disk.why_unusable(node).is_none()) && self.over_limit(node).is_none()
    }

    /// A volume whose driver allows fewer volumes on this node than one pod needs, with the need and the limit.
    pub fn over_limit(&self, node: &Node) -> Option<(&Disk<'a>, usize, usize)> {
        self.disks().find_map(|disk| {
            let limit = disk.on_node(node)?.volume_limit().filter(|limit| *limit < self.disks.len())?;
            disk.budget.spend(self.disks.len()).then_some(())?;
            let needed = self.claims_of(&disk.driver).count();
            (needed > limit).then_some((disk, needed, limit))
        })
    }

    pub fn claims_of(&self, driver: &str) -> impl Iterator<Item = &Disk<'a>> + Clone {
        self.disks().filter(move |disk| disk.claim.is_some() && disk.driver == driver)
    }
}

/// A volume that is the same for each pod. `None` for any other volume, and for a PVC that is not known.
fn disk<'a>(workload: &Workload, volume: &'a PodVolume, cx: &Context<'a>) -> Option<Rc<Disk<'a>>> {
    let claim = |name: &str| cx.cluster.claim(&workload.metadata.namespace, name).present();
    Some(Rc::new(match &volume.source {
        VolumeSource::Claim(UsedClaim::Named(name)) => Disk::of_claim(volume, claim(name)?, false, cx),
        VolumeSource::Claim(UsedClaim::Template(_)) => {
            let made = &workload.template_of(volume).filter(|template| template.ephemeral)?.claim;
            match (workload.kind == Kind::Pod).then(|| claim(&made.metadata.name)).flatten() {
                Some(stored) => Disk::of_claim(volume, stored, false, cx),
                None => Disk::of_claim(volume, Arc::new(made.clone()), true, cx),
            }
        }
        VolumeSource::Csi(driver) if volume.is_used => Disk::inline(volume, driver, cx),
        VolumeSource::HostPath { .. } => Disk::inline(volume, "kubernetes.io/host-path", cx),
        _ => return None,
    }))
}

/// One group for each pod that has a PVC or a reserved PV, and one group for all other pods.
fn stateful_groups<'a>(
    workload: &'a Workload,
    ordinals: Range<usize>,
    common: &[Rc<Disk<'a>>],
    cx: &Context<'a>,
) -> Vec<PodGroup<'a>> {
    let own_volumes = workload.volumes.iter().filter(|volume| !volume.is_listed());
    let templates = own_volumes.filter_map(|volume| Some((volume, workload.template_of(volume)?)));
    // The PVC of one ordinal, whether it is new, and whether it is new and has no reserved PV.
    let claim_of = |template: &ClaimTemplate, ordinal| {
        let name = template.claim_name(ordinal).unwrap_or_default();
        if let Known::Present(stored) = cx.cluster.claim(&workload.metadata.namespace, &name) {
            return (stored, false, false);
        }
        let mut claim = template.claim.clone();
        claim.metadata.name = name;
        let is_plain = !matches!(reserved_volume(&claim, cx), Known::Present(_));
        (Arc::new(claim), true, is_plain)
    };
    let limit = if cx.has_deadline() { MAX_CLAIMS_IN_ADMISSION } else { MAX_CLAIMS };
    // Look up the first ordinal and the last ordinals. After a scale-up, the last ordinals are the new ones.
    let tail = ordinals.end.saturating_sub(limit / templates.clone().count().max(1)).max(ordinals.start + 1);
    let (mut groups, mut plain) = (Vec::<PodGroup<'a>>::new(), None);
    for ordinal in [ordinals.start].into_iter().chain(tail..ordinals.end) {
        let claims: Vec<_> =
            templates.clone().map(|(volume, template)| (volume, claim_of(template, ordinal))).collect();
        let is_plain = claims.iter().all(|(_, (.., is_plain))| *is_plain);
        if let Some(group) = plain.filter(|_| is_plain).and_then(|index: usize| groups.get_mut(index)) {
            group.count += 1;
            continue;
        }
        plain = plain.or(is_plain.then_some(groups.len()));
        // If the first PVC is new, we assume that the PVCs that we do not look up are new too.
        let count = if is_plain && ordinal == ordinals.start { tail.min(ordinals.end) - ordinal } else { 1 };
        let own = claims.into_iter().map(|(volume, (claim, is_new, _))| Disk::of_claim(volume, claim, is_new, cx));
        groups.push(PodGroup { count, disks: common.iter().cloned().chain(own.map(Rc::new)).collect() });
    }
    groups
}

fn by_label(nodes: &Answer, label: &str) -> Arc<NodesByValue> {
    nodes.summary(|_| NodeCensus::default()).by_label(label, nodes.objects())
}
