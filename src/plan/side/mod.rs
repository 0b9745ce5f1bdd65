//! One side of a change: the objects of one cluster that create, use or contain PVCs, and what applies each object.

mod disks;
mod item;
mod read;
mod shared;
mod twins;

pub use self::disks::{Disk, DiskKey, Maker};
pub use self::item::{Item, Key};
pub use self::read::Reading;
pub use self::shared::Shared;
pub use self::twins::align_namespaces;
use crate::check::build::unit::{Gap, Unit};
use crate::model::Applier;
use crate::prelude::*;

#[derive(Default)]
pub struct Side {
    pub items: Vec<Item>,
    /// Several units can apply one object.
    by_key: HashMap<Key, Vec<usize>>,
    pub units: HashMap<ObjectRef, Unit>,
    /// The units that have any object.
    pub filled: HashSet<ObjectRef>,
    /// The Helm releases that its objects belong to, according to their metadata or their units.
    pub helm_releases: HashSet<String>,
    /// The name of each HelmRelease's chart, where that is certain.
    pub charts: HashMap<ObjectRef, String>,
    /// For the objects that no unit applies.
    pub gap: Option<Gap>,
    pub disks: BTreeMap<DiskKey, Disk>,
    /// The items that mount each PVC.
    users: HashMap<ObjectRef, Vec<usize>>,
    /// The Helm releases, by the words that name each.
    pub installs: BTreeMap<String, Install>,
    /// The Flux Operator's ResourceSets. Their objects come from templates that we do not render.
    pub resource_sets: BTreeSet<String>,
    /// Whether the side is a whole repository. We then assume that it defines each PVC that it mounts.
    is_whole: bool,
    /// Names and settings that a chart may have derived from a Secret's values.
    pub private: BTreeSet<String>,
}

#[derive(PartialEq)]
pub struct Install {
    pub is_rendered: bool,
    pub namespace: String,
    /// Whether its chart may be in the repository.
    pub is_local: bool,
    /// Whether files of that chart's source have some of its values.
    pub has_values_files: bool,
    /// A hash of its name, its chart and its values.
    pub settings: u64,
}

impl Side {
    fn add(&mut self, item: Item) {
        let index = self.items.len();
        self.by_key.entry(item.key.clone()).or_default().push(index);
        item.mounted().for_each(|claim| self.users.entry(claim).or_default().push(index));
        let own = (item.object.kind == Kind::HelmRecord).then_some(item.key.name.as_str());
        self.helm_releases.extend(own.or(item.object.meta().helm_release()).map(String::from));
        self.items.push(item);
    }

    pub fn with_key(&self, key: &Key) -> impl Iterator<Item = &Item> + Clone + use<'_> {
        self.by_key.get(key).into_iter().flatten().map(|index| &self.items[*index])
    }

    /// The item that is the same object as `other` from the other side. An item from the same unit is preferred.
    pub fn counterpart(&self, other: &Item) -> Option<&Item> {
        let mut all = self.with_key(&other.key);
        all.clone().find(|item| item.unit == other.unit).or_else(|| all.next())
    }

    /// The items that mount the PVC. If plain files define an item in several folders, only the copies above, in or
    /// below the PVC's folder count.
    pub fn users<'s, 'k>(&'s self, (claim, folder): &'k DiskKey) -> impl Iterator<Item = &'s Item> + use<'s, 'k> {
        let all = self.users.get(claim).into_iter().flatten().map(|index| &self.items[*index]);
        all.filter(move |user| user.key.folder.starts_with(folder) || folder.starts_with(&user.key.folder))
    }

    pub fn unit(&self, item: &Item) -> Option<&Unit> {
        self.units.get(item.unit.as_ref()?)
    }

    pub fn applier(&self, item: &Item) -> Option<&Applier> {
        self.unit(item).map(|unit| &*unit.applier)
    }

    pub fn maker(&self, disk: &Disk) -> &Item {
        &self.items[disk.item]
    }

    /// Whether a PVC in this namespace exists only if one of the items creates it.
    pub fn has_all_claims_in(&self, namespace: &str) -> bool {
        let is_rendered = |it: &Install| it.is_rendered || it.namespace != namespace;
        self.is_whole && self.resource_sets.is_empty() && self.installs.values().all(is_rendered)
    }
}
