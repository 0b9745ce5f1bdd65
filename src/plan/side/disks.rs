//! The PVCs of a side: the PVCs in its manifests, the PVCs that its StatefulSets and operators create, and the PVCs
//! that it only mounts.

use super::Side;
use super::item::Item;
use crate::prelude::*;

/// More replicas than this are not listed.
const MAX_REPLICAS: usize = 1000;

/// A PVC, and the folder in the key of the item that creates it.
pub type DiskKey = (ObjectRef, PathBuf);

pub struct Disk {
    pub claim: Claim,
    /// The item that creates the PVC. `field` is the field that defines it.
    pub item: usize,
    pub field: FieldPath,
    pub maker: Maker,
}

/// What creates a PVC. If several variants apply to one PVC, the first wins.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Maker {
    Manifest,
    Template,
    Operator {
        goes_with_resource: bool,
        is_resized: bool,
    },
    /// Something else creates the PVC. The item only mounts it.
    Unknown,
}

impl Disk {
    pub fn id(&self) -> ObjectRef {
        ObjectRef::of(Kind::PersistentVolumeClaim, &self.claim.metadata)
    }
}

impl Item {
    fn disks(&self) -> Vec<(Claim, FieldPath, Maker)> {
        let named = |claim: &Claim, name: &str| {
            let mut claim = claim.clone();
            (claim.metadata.namespace, claim.metadata.name) = (self.key.namespace.clone(), name.to_owned());
            claim
        };
        let own = self.object.as_a().map(|claim: &Claim| (claim.clone(), path!["metadata", "name"], Maker::Manifest));
        let mut all = Vec::from_iter(own);
        if let Some(set) = self.object.as_a::<Workload>() {
            for template in set.claim_templates() {
                let names = set.ordinals().take(MAX_REPLICAS).filter_map(|ordinal| template.claim_name(ordinal));
                all.extend(names.map(|name| (named(&template.claim, &name), template.path.clone(), Maker::Template)));
            }
        }
        for (claim, instances) in self.asked.iter().filter_map(|it| it.object.as_a().zip(it.instances.as_ref())) {
            let maker =
                Maker::Operator { goes_with_resource: instances.go_with_resource, is_resized: instances.are_resized };
            all.extend(instances.names.iter().map(|name| (named(claim, name), path!["metadata", "name"], maker)));
        }
        let mounted =
            self.mounts.iter().map(|name| (named(&Claim::default(), name), path!["metadata", "name"], Maker::Unknown));
        all.into_iter().chain(mounted).collect()
    }

    /// The PVCs that the item mounts, including the PVCs of its templates and its operator.
    pub fn mounted(&self) -> impl Iterator<Item = ObjectRef> {
        let of_set = self.object.as_a().into_iter().flat_map(|set: &Workload| {
            let used = set.volumes.iter().filter(|it| it.is_used).filter_map(|it| set.template_of(it));
            used.flat_map(|template| {
                set.ordinals().take(MAX_REPLICAS).filter_map(|ordinal| template.claim_name(ordinal))
            })
        });
        let of_operator = self.asked.iter().flat_map(|it| &it.instances).flat_map(|it| &it.names);
        let all = of_set.chain(of_operator.chain(&self.mounts).cloned());
        all.map(|name| ObjectRef { kind: Kind::PersistentVolumeClaim, namespace: self.key.namespace.clone(), name })
    }
}

impl Side {
    pub(super) fn list_disks(&mut self) {
        for (index, item) in self.items.iter().enumerate() {
            for (claim, field, maker) in item.disks() {
                let disk = Disk { claim, item: index, field, maker };
                let key = (disk.id(), item.key.folder.clone());
                if self.disks.get(&key).is_none_or(|known| maker < known.maker) {
                    self.disks.insert(key, disk);
                }
            }
        }
        // A workload and its PVC may be in different folders.
        let made: HashSet<_> = self.disks.values().filter(|it| it.maker != Maker::Unknown).map(Disk::id).collect();
        self.disks.retain(|(id, _), disk| disk.maker != Maker::Unknown || !made.contains(id));
    }

    /// The PVC, if an item creates it.
    pub fn made(&self, key: &DiskKey) -> Option<&Disk> {
        self.disks.get(key).filter(|disk| disk.maker != Maker::Unknown)
    }
}
