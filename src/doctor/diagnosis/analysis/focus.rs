//! `doctor KIND/NAME`: the object that the user asks about, and the objects that belong to it.

use super::owners::Owners;
use crate::doctor::facts::{Facts, Pod};
use crate::doctor::problem::Problem;
use crate::model::Node;
use crate::prelude::*;
use crate::rules::placement::zone_of_node;

pub struct Focus {
    pub id: ObjectRef,
    objects: HashSet<ObjectRef>,
    /// The workloads that use the named PVC or PV. We show an outage that affects them, but not their own faults.
    users: HashSet<ObjectRef>,
}

impl Focus {
    pub fn on(id: &ObjectRef, facts: &Facts, owners: &Owners<'_>) -> Self {
        let (store, mut objects) = (&facts.cluster.store, HashSet::from([id.clone()]));
        let parent_of = |id: &ObjectRef| store.get(id)?.meta().cron_job();
        let workloads_of = |pod: &Pod| [pod.id.clone(), pod.owner.clone()].into_iter().chain(parent_of(&pod.owner));
        let claims = store.all(Kind::PersistentVolumeClaim);
        match id.kind {
            Kind::Pod | Kind::Node => {
                for pod in
                    facts.pods.iter().filter(|pod| pod.id == *id || (id.kind == Kind::Node && pod.node == id.name))
                {
                    objects
                        .extend(workloads_of(pod).filter(|_| pod.id == *id || pod.is_troubled()).chain(pod.claims()));
                }
                let zone = store.get(id).and_then(|node| Some(zone_of_node(node.as_a::<Node>()?)?.to_owned()));
                objects.extend(zone.map(|zone| ObjectRef::new(Kind::Zone, "", &zone)));
            }
            Kind::PersistentVolume => {
                let naming = claims.iter::<Claim>().filter(|claim| claim.spec.volume_name == id.name);
                objects.extend(naming.map(|claim| ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata)));
            }
            _ => {
                objects.extend(owners.installer_of(id));
                let all = [Kind::HelmRelease, Kind::PersistentVolumeClaim]
                    .into_iter()
                    .chain(Kind::WORKLOADS)
                    .map(|kind| store.all(kind));
                for stored in all {
                    let is_managed = |object: &&Object| {
                        let parents =
                            [owners.manager_of(object), object.meta().helm_record(), object.meta().cron_job()];
                        parents.iter().flatten().any(|parent| objects.contains(parent))
                    };
                    let managed: Vec<_> = stored.objects().iter().filter(is_managed).map(Object::reference).collect();
                    objects.extend(managed);
                }
                let is_used = |claim: &ObjectRef| owners.users(claim).any(|user| objects.contains(&user.reference()));
                let used: Vec<_> = claims.objects().iter().map(Object::reference).filter(is_used).collect();
                let of_pods: Vec<_> =
                    facts.pods.iter().filter(|pod| objects.contains(&pod.owner)).flat_map(Pod::claims).collect();
                objects.extend(used.into_iter().chain(of_pods));
            }
        }
        let own = claims
            .objects()
            .iter()
            .filter(|claim| objects.contains(&claim.reference()))
            .filter_map(Object::as_a::<Claim>);
        let volumes: Vec<_> =
            own.map(|claim| ObjectRef::new(Kind::PersistentVolume, "", &claim.spec.volume_name)).collect();
        let is_storage = matches!(id.kind, Kind::PersistentVolumeClaim | Kind::PersistentVolume);
        let named = objects.iter().filter(|it| is_storage && it.kind == Kind::PersistentVolumeClaim);
        let users = named.flat_map(|claim| owners.users(claim)).map(Object::reference).collect();
        objects.extend(volumes);
        Self { id: id.clone(), objects, users }
    }

    pub fn has(&self, id: &ObjectRef) -> bool {
        self.objects.contains(id)
    }

    /// Whether the problem is shown with all that it blocks.
    pub fn is_subject_of(&self, problem: &Problem) -> bool {
        let is_place = self.id.kind == Kind::Node && problem.subject.kind == Kind::Zone && self.has(&problem.subject);
        let is_storage =
            matches!(self.id.kind, Kind::PersistentVolumeClaim | Kind::PersistentVolume | Kind::StorageClass);
        problem.subject == self.id || is_place || (is_storage && problem.related.contains(&self.id))
    }

    /// Whether a problem whose root has this kind is shown because it involves `id`.
    pub fn shows(&self, root: Kind, id: &ObjectRef) -> bool {
        self.has(id) || (matches!(root, Kind::Node | Kind::Zone) && self.users.contains(id))
    }
}
