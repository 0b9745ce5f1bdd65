//! One volume of a pod, and the nodes that can use it.

use std::collections::HashMap;
use std::sync::Arc;

use super::backing::Backing;
use super::constraints::{COPY_STEPS, Constraint, ZONE_LABEL, is_in_labelled_zone, label};
use crate::catalogue::{Driver, Reach, UnfitNodes};
use crate::model::*;
use crate::rules::{Budget, Context, ResolvedClaim};
use crate::view::Answer;
use crate::view::{Filter, Known};

const SELECTED_NODE: &str = "volume.kubernetes.io/selected-node";
/// The cost of looking up a PVC's class, PV and driver.
const LOOKUP_STEPS: usize = 100;
/// The cost of testing one node: searching its labels, and finding its CSINode.
const FIT_STEPS: usize = 16;
/// The in-tree plugins whose volumes attach, with the CSI drivers that replace them.
const ATTACHING_PLUGINS: [(&str, Option<&str>); 8] = [
    ("awsElasticBlockStore", Some("ebs.csi.aws.com")),
    ("azureDisk", Some("disk.csi.azure.com")),
    ("cinder", Some("cinder.csi.openstack.org")),
    ("gcePersistentDisk", Some("pd.csi.storage.gke.io")),
    ("vsphereVolume", Some("csi.vsphere.vmware.com")),
    ("fc", None),
    ("iscsi", None),
    ("rbd", None),
];

pub struct Disk<'a> {
    pub volume: &'a PodVolume,
    /// `None` for an inline volume.
    pub claim: Option<Arc<Claim>>,
    /// The PVC does not exist yet. A template will create it.
    pub is_new: bool,
    pub backing: Backing,
    /// The PVC binds only after the scheduler has picked a node.
    pub waits_for_scheduler: bool,
    /// The name of its CSI driver or provisioner. It may be empty.
    pub driver: String,
    pub catalogued: Option<&'a Driver>,
    pub sharing: Sharing,
    /// The nodes that its PVs or its class allow.
    pub constraint: Constraint,
    reach: Option<Reach>,
    pub(super) unfit_nodes: Vec<&'a UnfitNodes>,
    /// The CSINodes that list the driver. If there are none, we do not know where the driver runs.
    pub(super) driver_nodes: Answer,
    scheduler_needs_driver: bool,
    /// The class's CSIStorageCapacities, if the scheduler uses them.
    capacities: Option<Answer>,
    pub(super) budget: Budget<'a>,
}

/// Which pods can use a volume at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sharing {
    /// Any pod can use it, or we do not know.
    Any,
    OneNode,
    OnePod,
}

/// Why a node cannot use a volume.
#[derive(Clone, Copy)]
pub enum Unusable<'a> {
    Unfit(&'a UnfitNodes),
    Constraint,
    ZoneLabel,
    OtherNodeSelected,
    NoCapacity,
    /// From Kubernetes 1.37, a CSIDriver can ask the scheduler to look for it on the node.
    NoDriver {
        is_seen: bool,
    },
}

impl Unusable<'_> {
    /// Whether the scheduler ignores this reason, and still places the pod on the node.
    pub fn is_unseen(self) -> bool {
        matches!(self, Self::Unfit(_) | Self::NoDriver { is_seen: false })
    }
}

impl<'a> Disk<'a> {
    pub(super) fn inline(volume: &'a PodVolume, driver: &str, cx: &Context<'a>) -> Self {
        let (catalogued, driver_nodes) = (cx.catalogue.find(driver), Self::nodes_with(driver, cx));
        Self {
            volume,
            claim: None,
            is_new: false,
            backing: Backing::Unknown,
            waits_for_scheduler: false,
            driver: driver.to_owned(),
            catalogued,
            sharing: Sharing::Any,
            constraint: Constraint::default(),
            reach: None,
            unfit_nodes: catalogued.map(|driver| driver.placement.unfit_nodes(None)).unwrap_or_default(),
            driver_nodes,
            scheduler_needs_driver: false,
            capacities: None,
            budget: cx.budget,
        }
    }

    pub(super) fn of_claim(volume: &'a PodVolume, claim: Arc<Claim>, is_new: bool, cx: &Context<'a>) -> Self {
        let resolved =
            if is_new { ResolvedClaim::of_template(&claim, cx) } else { ResolvedClaim::of_claim(&claim, cx) };
        let class = resolved.class.clone().present();
        let is_late = class.as_ref().is_some_and(|class| class.binds_late());
        let backing = if cx.budget.is_spent() { Backing::Unknown } else { Backing::of(&resolved, is_late, cx) };
        cx.budget.spend(LOOKUP_STEPS + backing.volumes().len() * COPY_STEPS);
        let class = class.as_ref().map(|class| cx.resolve(class));
        let driver = match (&backing, &class) {
            (Backing::Provisioned(_), Some(class)) => class.provisioner(),
            _ => common(backing.volumes().iter().map(|volume| driver_of(volume))).unwrap_or_default(),
        };
        let mut disk = Self { is_new, ..Self::inline(volume, driver, cx) };
        let was_provisioned = backing.volumes().iter().all(|volume| !volume.is_hand_written());
        if let Some(catalogued) = disk.catalogued {
            let class = class.as_ref().filter(|class| was_provisioned && class.provisioner() == driver);
            let inputs = class.map(|class| class.inputs(catalogued));
            disk.reach = catalogued.placement.reach(inputs.as_ref());
            disk.unfit_nodes = catalogued.placement.unfit_nodes(inputs.as_ref());
        }
        let registration = (!driver.is_empty()).then(|| cx.cluster.get::<CsiDriver>(Kind::CSIDriver, "", driver));
        let registration = registration.and_then(Known::present);
        disk.scheduler_needs_driver = registration.as_ref().is_some_and(|it| it.spec.prevent_pod_scheduling_if_missing);
        disk.waits_for_scheduler =
            is_late && claim.spec.volume_name.is_empty() && !matches!(backing, Backing::Volume(_));
        (disk.backing, disk.claim) = (backing, Some(Arc::clone(&claim)));
        disk.sharing = disk.sharing_of(&claim, registration.as_deref());
        disk.constraint = match &disk.backing {
            // With immediate binding, a driver without topology never reads `allowedTopologies`.
            Backing::Provisioned(class) if is_late || disk.is_confined() => Constraint::of_class(class),
            backing => Constraint::any_of(backing.volumes().iter().map(|volume| Constraint::of_volume(volume))),
        };
        if cx.any_unknown(disk.constraint.texts()) {
            (disk.backing, disk.constraint, disk.sharing) = (Backing::Unknown, Constraint::default(), Sharing::Any);
        }
        if let Backing::Provisioned(class) = &disk.backing
            && is_late
            && registration.is_some_and(|driver| driver.spec.storage_capacity)
        {
            let capacities = cx.cluster.filtered(Kind::CSIStorageCapacity, Filter::OfClass, "", class.name());
            disk.capacities = capacities.complete.then_some(capacities);
        }
        disk
    }

    /// The PVC behind a volume, with the first ordinal for a StatefulSet's template. `None` if it is not known.
    pub fn of_first_pod(workload: &Workload, volume: &'a PodVolume, cx: &Context<'a>) -> Option<Self> {
        let template = workload.template_of(volume).map(|template| &template.claim);
        let name = workload.claim_of(volume)?;
        Some(match cx.cluster.claim(&workload.metadata.namespace, name).present() {
            Some(stored) => Self::of_claim(volume, stored, false, cx),
            None => Self::of_claim(volume, Arc::new(template?.clone()), true, cx),
        })
    }

    fn nodes_with(driver: &str, cx: &Context<'_>) -> Answer {
        let nodes = (!driver.is_empty()).then(|| cx.cluster.filtered(Kind::CSINode, Filter::WithDriver, "", driver));
        nodes.filter(|nodes| nodes.complete).unwrap_or_default()
    }

    /// Kubernetes uses the PV's access modes, not the PVC's, and only if the disk must be attached.
    fn sharing_of(&self, claim: &Claim, registration: Option<&CsiDriver>) -> Sharing {
        let is_plugin_attached = |volume: &Arc<Volume>| ATTACHING_PLUGINS.iter().any(|(f, _)| volume.uses_plugin(f));
        let attaches = (registration.and_then(|driver| driver.spec.attach_required))
            .or(self.catalogued.and_then(|driver| driver.placement.attaches))
            .unwrap_or(registration.is_some() || !self.driver_nodes.objects().is_empty());
        let volumes = self.backing.volumes();
        let is_one_node = match self.backing {
            Backing::Unknown => false,
            Backing::Provisioned(_) => attaches && !is_for_many_nodes(&claim.spec.access_modes),
            _ => volumes.iter().all(|volume| {
                let attaches = if volume.csi_driver().is_some() { attaches } else { is_plugin_attached(volume) };
                attaches && !is_for_many_nodes(&volume.spec.access_modes)
            }),
        };
        match claim.spec.access_modes.iter().any(|mode| mode == "ReadWriteOncePod") {
            true => Sharing::OnePod,
            false if is_one_node => Sharing::OneNode,
            false => Sharing::Any,
        }
    }

    /// Whether all the workload's pods use this one volume.
    pub fn is_shared(&self) -> bool {
        matches!(self.volume.source, VolumeSource::Claim(UsedClaim::Named(_)))
    }

    pub fn why_unusable(&self, node: &Node) -> Option<Unusable<'a>> {
        self.budget.spend(FIT_STEPS);
        let labels = &node.metadata.labels;
        let is_large_enough = |capacity: &StorageCapacity| {
            (capacity.node_topology.as_ref())
                .is_some_and(|topology| self.budget.spend(topology.steps()) && topology.matches(labels))
                && self.claim.as_ref().is_some_and(|claim| !capacity.largest_volume().is_below(claim.size()))
                && capacity.largest_volume().bytes().is_some()
        };
        if !self.constraint.allows(node, self.budget) {
            Some(Unusable::Constraint)
        } else if matches!(&self.backing, Backing::Volume(volume) if !is_in_labelled_zone(volume, node)) {
            Some(Unusable::ZoneLabel)
        } else if self.selected_node().is_some_and(|selected| selected != node.metadata.name) && !self.is_shared() {
            Some(Unusable::OtherNodeSelected)
        } else if self.capacities.as_ref().is_some_and(|capacities| !capacities.iter().any(is_large_enough)) {
            Some(Unusable::NoCapacity)
        } else if let Some(unfit) = self.unfit_nodes.iter().find(|unfit| unfit.includes(labels)) {
            Some(Unusable::Unfit(unfit))
        } else {
            let is_known = self.volume.is_used && !self.driver_nodes.objects().is_empty();
            (is_known && self.on_node(node).is_none())
                .then_some(Unusable::NoDriver { is_seen: self.scheduler_needs_driver })
        }
    }

    /// The node for which the scheduler has requested a PV.
    pub fn selected_node(&self) -> Option<&str> {
        self.claim.as_ref().filter(|_| self.waits_for_scheduler)?.metadata.annotation(SELECTED_NODE)
    }

    pub fn on_node(&self, node: &Node) -> Option<&NodeDriver> {
        let nodes = self.driver_nodes.objects();
        let positions = self.driver_nodes.summary(|nodes| -> HashMap<String, usize> {
            nodes.iter().map(|node| node.meta().name.clone()).zip(0..).collect()
        });
        nodes.get(*positions.get(&node.metadata.name)?)?.as_a::<CsiNode>()?.driver(&self.driver)
    }

    /// The labels that say where a new disk can be used. Many drivers report topology keys and still serve every node.
    /// So the reported keys count only if the driver is not in the catalogue, and never for a shared filesystem.
    fn topology_keys(&self) -> Vec<&str> {
        let is_single = self.claim.as_ref().is_some_and(|claim| !is_for_many_nodes(&claim.spec.access_modes));
        let reported = self.driver_nodes.iter::<CsiNode>().find_map(|node| node.driver(&self.driver));
        match (self.reach, reported) {
            (Some(Reach::Zone), _) => vec![ZONE_LABEL],
            (Some(Reach::Node), _) => vec![HOSTNAME_LABEL],
            (None, Some(driver)) if self.catalogued.is_none() && is_single => {
                driver.topology_keys().iter().map(String::as_str).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether a new disk can be used only in the place where it is created.
    pub fn is_confined(&self) -> bool {
        matches!(self.backing, Backing::Provisioned(_)) && !self.topology_keys().is_empty()
    }

    /// Whether some nodes may be unable to use it.
    pub fn narrows_nodes(&self) -> bool {
        let has_zone = |volume: &Arc<Volume>| label(&volume.metadata.labels, ZONE_LABEL).is_some();
        self.is_confined()
            || self.constraint.texts().next().is_some()
            || self.capacities.is_some()
            || self.backing.volumes().iter().any(has_zone)
    }

    pub fn is_zonal(&self) -> bool {
        self.is_confined() && self.topology_keys().iter().all(|key| key.ends_with("zone"))
    }

    /// Whether every pod that uses it must run on the same node.
    pub fn is_node_local(&self) -> bool {
        match &self.backing {
            Backing::Provisioned(_) => self.reach == Some(Reach::Node) || self.constraint.is_one_host(),
            Backing::Unknown => false,
            backing => backing.volumes().iter().all(|volume| Constraint::of_volume(volume).is_one_host()),
        }
    }

    /// Nodes with the same place can all use a disk that was created for one of them.
    pub fn place_of<'n>(&self, node: &'n Node) -> Vec<Option<&'n str>> {
        let value = |key| label(&node.metadata.labels, key).or((key == HOSTNAME_LABEL).then_some(&node.metadata.name));
        let is_place = |key: &str, value: &str| {
            key != ZONE_LABEL || self.catalogued.is_none_or(|driver| driver.placement.is_zone(value))
        };
        self.topology_keys().into_iter().map(|key| value(key).filter(|value| is_place(key, value))).collect()
    }

    /// `the PVC "data"`, or `the hostPath volume "cache"`.
    pub fn name(&self) -> String {
        match (&self.claim, &self.volume.source) {
            (Some(_), VolumeSource::Claim(UsedClaim::Template(_))) if self.is_new => {
                format!("the PVC of the template {}", text::quoted(&self.volume.name))
            }
            (Some(claim), _) => format!("the PVC {}", text::quoted(&claim.metadata.name)),
            (None, VolumeSource::HostPath { .. }) => format!("the hostPath volume {}", text::quoted(&self.volume.name)),
            (None, _) => format!("the volume {}", text::quoted(&self.volume.name)),
        }
    }

    /// Its PVC, and the PV or class behind the PVC, for a finding.
    pub fn related(&self) -> Vec<ObjectRef> {
        let claim = self.claim.iter().map(|claim| ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata));
        let backing = match &self.backing {
            Backing::Volume(volume) => Some(ObjectRef::of(Kind::PersistentVolume, &volume.metadata)),
            Backing::Provisioned(class) => Some(ObjectRef::class(class.name())),
            _ => None,
        };
        claim.chain(backing).collect()
    }
}

fn is_for_many_nodes(modes: &[String]) -> bool {
    modes.iter().any(|mode| mode == "ReadWriteMany" || mode == "ReadOnlyMany")
}

fn driver_of(volume: &Volume) -> &str {
    let migrated = || ATTACHING_PLUGINS.iter().find(|(field, _)| volume.uses_plugin(field))?.1;
    volume.csi_driver().or_else(migrated).unwrap_or_default()
}

fn common<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|first| items.all(|item| item == *first))
}
