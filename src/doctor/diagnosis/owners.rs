//! Whom a stuck PVC blocks: its workloads, their Helm release or Application, and what manages that release.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::doctor::facts::Facts;
use crate::model::{Claim, K3sChart, Kind, Meta, Object, ObjectRef, Release, Volume, Workload};

#[derive(Default)]
pub struct Owners {
    /// By the PVC that they name.
    users: HashMap<ObjectRef, Vec<Object>>,
    /// By the name of their PVCs without the ordinal. These PVCs lack Helm's annotations.
    stateful_sets: HashMap<ObjectRef, Object>,
    /// The HelmRelease or k3s HelmChart of each Helm release, under both its target and its storage namespace.
    managers: HashMap<ObjectRef, ObjectRef>,
    /// The Application of each PVC and workload that has one.
    applications: HashMap<ObjectRef, ObjectRef>,
    /// The HelmReleases, HelmCharts and Applications that install into the namespace under report.
    installing_in_scope: HashSet<ObjectRef>,
    /// For each release and Kustomization, a Bound PVC that it made and so could delete.
    bound_claims: HashMap<ObjectRef, ObjectRef>,
    /// Those in the `claimRef` of a volume. Deleting such a PVC releases the volume, even while the PVC is Pending.
    claimed_uids: HashSet<String>,
    /// The Released volumes, by the PVC that they had.
    released: HashMap<ObjectRef, Vec<Object>>,
    /// Each workload and release that is blocked, and the first stuck object that blocks it.
    pub blocked_by: BTreeMap<ObjectRef, ObjectRef>,
}

fn without_ordinal(namespace: &str, claim: &str) -> Option<ObjectRef> {
    let (stem, _) = claim.rsplit_once('-').filter(|(_, ordinal)| ordinal.parse::<u32>().is_ok())?;
    Some(ObjectRef::new(Kind::PersistentVolumeClaim, namespace, stem))
}

/// The Helm release that a k3s HelmChart installs.
pub fn release_of_k3s(chart: &Object) -> Option<ObjectRef> {
    let chart: &K3sChart = chart.as_a()?;
    Some(ObjectRef::new(Kind::HelmRecord, chart.target_namespace(), &chart.metadata.name))
}

impl Owners {
    pub fn of(facts: &Facts) -> Self {
        let (mut owners, store) = (Self::default(), &facts.cluster.store);
        for kind in Kind::WORKLOADS {
            store.all(kind).objects().iter().for_each(|object| owners.add_workload(object));
        }
        for release in store.all(Kind::HelmRelease).iter::<Release>().filter(|release| !release.is_remote()) {
            let id = ObjectRef::of(Kind::HelmRelease, &release.metadata);
            // Flux shortens long names.
            let name = release.status.history.first().map_or_else(|| release.release_name(), |past| past.name.clone());
            for namespace in [release.target_namespace(), release.storage_namespace()] {
                owners.managers.insert(ObjectRef::new(Kind::HelmRecord, namespace, &name), id.clone());
            }
            owners.installing_in_scope.extend(facts.is_in_scope(release.target_namespace()).then_some(id));
        }
        owners.add_installers(facts);
        for claim in store.all(Kind::PersistentVolumeClaim).iter::<Claim>().filter(|claim| claim.is_bound()) {
            let meta = &claim.metadata;
            for maker in owners.release_of(meta).into_iter().chain(meta.kustomization()) {
                owners.bound_claims.entry(maker).or_insert_with(|| ObjectRef::of(Kind::PersistentVolumeClaim, meta));
            }
        }
        let volumes = store.all(Kind::PersistentVolume);
        let uids = volumes.iter::<Volume>().filter_map(|volume| Some(&volume.spec.claim_ref.as_ref()?.uid));
        owners.claimed_uids = uids.filter(|uid| !uid.is_empty()).cloned().collect();
        for object in volumes.objects() {
            if let Some(to) = object
                .as_a::<Volume>()
                .filter(|volume| volume.status.phase == "Released")
                .and_then(|volume| volume.spec.claim_ref.as_ref())
            {
                let claim = ObjectRef::new(Kind::PersistentVolumeClaim, &to.namespace, &to.name);
                owners.released.entry(claim).or_default().push(object.clone());
            }
        }
        owners
    }

    fn add_installers(&mut self, facts: &Facts) {
        let store = &facts.cluster.store;
        for chart in store.all(Kind::K3sHelmChart).objects() {
            let Some(release) = release_of_k3s(chart) else { continue };
            self.installing_in_scope.extend(facts.is_in_scope(&release.namespace).then(|| chart.reference()));
            self.managers.insert(release, chart.reference());
        }
        for (id, application) in facts.applications.iter() {
            let namespaces = application.resources.keys().map(|resource| &resource.namespace);
            let is_in_scope = namespaces.chain([&application.destination.namespace]).any(|own| facts.is_in_scope(own));
            self.installing_in_scope.extend(is_in_scope.then(|| id.clone()));
        }
        for kind in Kind::WORKLOADS.into_iter().chain([Kind::PersistentVolumeClaim]) {
            for object in store.all(kind).objects() {
                self.applications.extend(facts.applications.of(object).map(|id| (object.reference(), id.clone())));
            }
        }
    }

    fn add_workload(&mut self, object: &Object) {
        let Some(workload) = object.as_a::<Workload>() else { return };
        let namespace = &workload.metadata.namespace;
        for (claim, _) in workload.named_claims() {
            let claim = ObjectRef::new(Kind::PersistentVolumeClaim, namespace, claim);
            self.users.entry(claim).or_default().push(object.clone());
        }
        let templates = workload.templates.iter().filter(|template| !template.ephemeral);
        let stems = templates.filter_map(|template| without_ordinal(namespace, &template.claim.metadata.name));
        self.stateful_sets.extend(stems.map(|stem| (stem, object.clone())));
    }

    pub fn stateful_set(&self, claim: &ObjectRef) -> Option<&Object> {
        self.stateful_sets.get(&without_ordinal(&claim.namespace, &claim.name)?)
    }

    pub fn users(&self, claim: &ObjectRef) -> impl Iterator<Item = &Object> {
        self.users.get(claim).into_iter().flatten().chain(self.stateful_set(claim))
    }

    pub fn has_manager(&self, release: &ObjectRef) -> bool {
        self.managers.contains_key(release)
    }

    pub fn bound_claim_of(&self, maker: &ObjectRef) -> Option<&ObjectRef> {
        self.bound_claims.get(maker)
    }

    pub fn is_claimed_by_uid(&self, uid: &str) -> bool {
        self.claimed_uids.contains(uid)
    }

    pub fn released_from(&self, claim: &ObjectRef) -> impl Iterator<Item = &Volume> {
        self.released.get(claim).into_iter().flatten().filter_map(Object::as_a)
    }

    /// The HelmRelease or HelmChart that manages a Helm release, or else that release.
    pub fn manager_of(&self, record: ObjectRef) -> ObjectRef {
        self.managers.get(&record).cloned().unwrap_or(record)
    }

    /// The HelmRelease or HelmChart that made the object, or else the Helm release.
    pub fn release_of(&self, object: &Meta) -> Option<ObjectRef> {
        Some(self.manager_of(object.helm_record()?))
    }

    /// Notes whom this stuck PVC or workload blocks.
    pub fn mark_blocked_by(&mut self, stuck: &Object) {
        let id = stuck.reference();
        let users = (stuck.kind == Kind::PersistentVolumeClaim).then(|| self.users(&id)).into_iter().flatten();
        let makers =
            |object: &Object| [self.release_of(object.meta()), self.applications.get(&object.reference()).cloned()];
        let of_users = users.flat_map(|user| makers(user).into_iter().chain([Some(user.reference())]));
        for blocked in of_users.chain(makers(stuck)).flatten().collect::<Vec<_>>() {
            self.blocked_by.entry(blocked).or_insert_with(|| id.clone());
        }
    }

    pub fn is_in_scope(&self, id: &ObjectRef, facts: &Facts) -> bool {
        let claim = facts.cluster.store.get(id).and_then(|stored| stored.as_a::<Volume>()?.spec.claim_ref.clone());
        let namespace = claim.as_ref().map_or(&id.namespace, |claim| &claim.namespace);
        facts.is_in_scope(if id.kind == Kind::Namespace { &id.name } else { namespace })
            || self.installing_in_scope.contains(id)
    }
}
