//! A scenario is one namespace: a workload, its storage, and sometimes a second workload on its PVC.

use std::collections::BTreeSet;

use rig::Driver;
use rig::nodes::{NAMES, TAINTED, label};

pub type Nodes = BTreeSet<&'static str>;

pub const RWO: &str = "ReadWriteOnce";
pub const RWX: &str = "ReadWriteMany";
pub const ROX: &str = "ReadOnlyMany";
pub const RWOP: &str = "ReadWriteOncePod";
/// What every PVC requests.
pub const GIB: usize = 5;

pub struct Scenario {
    /// The namespace's name. The names of the scenario's own classes, PVs and drivers start with it.
    pub name: String,
    /// The first workload has all the volumes. The second has only the first volume.
    pub workloads: Vec<Workload>,
    /// Among all its pods.
    pub spacing: Spacing,
    pub volumes: Vec<Volume>,
    /// A resource and its limit.
    pub quota: Option<(String, String)>,
    /// `min` or `max`, and a size.
    pub limit_range: Option<(&'static str, &'static str)>,
}

pub struct Workload {
    pub name: &'static str,
    pub kind: Kind,
    /// A DaemonSet ignores it.
    pub replicas: usize,
    pub pin: Pin,
    pub tolerates: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Deployment(Strategy),
    StatefulSet { parallel: bool },
    DaemonSet,
    Job,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Strategy {
    Default,
    Recreate,
    Rolling { surge: Amount, unavailable: Amount },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Amount {
    Pods(usize),
    Percent(usize),
}

#[derive(Clone)]
pub enum Pin {
    Anywhere,
    Selector(Place),
    Affinity { key: &'static str, is_in: bool, values: Vec<&'static str> },
    NodeName(&'static str),
}

/// A node label: a zone or a host.
#[derive(Clone, Copy, PartialEq)]
pub struct Place(pub &'static str, pub &'static str);

/// With the topology key.
#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    Free,
    PreferApart,
    Together(&'static str),
    Apart(&'static str),
    Spread(&'static str),
}

#[derive(Clone)]
pub struct Volume {
    pub name: String,
    pub class: String,
    pub form: Form,
    pub access: &'static str,
    pub block: bool,
    pub usage: Usage,
    pub binds_late: bool,
    pub supply: Supply,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Claim,
    /// The pod gets the PVC's name slightly wrong.
    MisnamedClaim,
    AbsentClaim,
    Template,
    /// The template replaces a volume of its name, whose PVC does not exist.
    ShadowingTemplate,
    Ephemeral,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    Plain,
    ReadOnly,
    TwoMounts,
    /// Two entries of `volumes` name the PVC.
    TwoNames,
    /// A device is mounted, or a filesystem is used as a device.
    WrongMode,
    Unused,
}

#[derive(Clone)]
pub enum Supply {
    /// `allowed` is the class's allowedTopologies, and `roomy` the nodes with enough free capacity.
    Dynamic { driver: Driver, allowed: Option<Vec<&'static str>>, roomy: Nodes },
    /// Without a driver the volumes are local. A class that does not exist binds at once.
    Static { driver: Option<Driver>, disks: Vec<Disk>, link: Link, class_exists: bool },
    /// Neither a class nor PVs.
    Nothing,
}

/// A hand-written PersistentVolume.
#[derive(Clone)]
pub struct Disk {
    pub place: Option<Place>,
    /// The place is a zone label, and not node affinity.
    pub by_label: bool,
    pub size: &'static str,
    pub access: Vec<&'static str>,
    pub block: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    None,
    VolumeName,
    ClaimRef,
    ClaimRefOfAnother,
    /// It names the PVC, with the uid of an earlier one.
    StaleClaimRef,
}

pub fn nodes_where(is_wanted: impl Fn(&'static str) -> bool) -> Nodes {
    NAMES.into_iter().filter(|node| is_wanted(node)).collect()
}

/// How many zones or hosts the nodes are in.
pub fn domains(nodes: &Nodes, key: &str) -> usize {
    nodes.iter().map(|node| label(node, key)).collect::<BTreeSet<_>>().len()
}

impl Place {
    pub fn nodes(self) -> Nodes {
        nodes_where(|node| label(node, self.0) == self.1)
    }
}

impl Spacing {
    /// The key on which no two pods agree. A skew of one forbids that too, as long as a domain is empty.
    pub fn apart(self) -> Option<&'static str> {
        match self {
            Self::Apart(key) | Self::Spread(key) => Some(key),
            _ => None,
        }
    }
}

impl Workload {
    /// Where its pods could run if they had no volume.
    pub fn open_nodes(&self) -> Nodes {
        nodes_where(|node| {
            let is_tolerated = node != TAINTED || self.tolerates;
            match &self.pin {
                Pin::Anywhere => is_tolerated,
                Pin::Selector(place) => is_tolerated && place.nodes().contains(node),
                Pin::Affinity { key, is_in, values } => is_tolerated && values.contains(&label(node, key)) == *is_in,
                Pin::NodeName(name) => node == *name,
            }
        })
    }

    pub fn has_node_name(&self) -> bool {
        matches!(self.pin, Pin::NodeName(_))
    }

    pub fn pods(&self) -> usize {
        if self.kind == Kind::DaemonSet { self.open_nodes().len() } else { self.replicas }
    }

    /// How many of its pods must run side by side. A Job's can take turns, and a rollout may need one more.
    pub fn pods_at_once(&self) -> usize {
        let none_may_go = |unavailable| match unavailable {
            Amount::Pods(count) => count == 0,
            Amount::Percent(share) => share * self.replicas < 100,
        };
        let surges = match self.kind {
            Kind::Job => return 1,
            Kind::Deployment(Strategy::Default) => none_may_go(Amount::Percent(25)),
            Kind::Deployment(Strategy::Rolling { surge, unavailable }) => {
                surge != Amount::Pods(0) && none_may_go(unavailable)
            }
            _ => false,
        };
        self.pods() + usize::from(surges)
    }
}

impl Volume {
    /// Whether all pods use one PVC.
    pub fn is_shared(&self) -> bool {
        matches!(self.form, Form::Claim | Form::MisnamedClaim | Form::AbsentClaim)
    }

    pub fn driver(&self) -> Option<&Driver> {
        match &self.supply {
            Supply::Dynamic { driver, .. } => Some(driver),
            Supply::Static { driver, .. } => driver.as_ref(),
            Supply::Nothing => None,
        }
    }
}

impl Scenario {
    pub fn volumes_of(&self, workload: &Workload) -> &[Volume] {
        if workload.name == self.workloads[0].name { &self.volumes } else { &self.volumes[..1] }
    }
}
