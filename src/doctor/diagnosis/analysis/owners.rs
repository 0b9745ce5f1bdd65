//! What a stuck PVC blocks: its workloads, their Helm release or Application, and the manager of that release.

use std::collections::{HashMap, HashSet};

use crate::doctor::facts::Facts;
use crate::model::{Claim, Install, Kind, Meta, Object, ObjectRef, Release, Volume, Workload};

pub struct Owners<'a> {
    facts: &'a Facts,
    /// By the PVC that they name.
    users: HashMap<ObjectRef, Vec<Object>>,
    /// By the name of their PVCs without the ordinal. These PVCs do not have Helm's annotations.
    stateful_sets: HashMap<ObjectRef, Object>,
    /// The HelmRelease or k3s HelmChart of each Helm release, under both its target and its storage namespace.
    installers: HashMap<ObjectRef, ObjectRef>,
    /// The HelmReleases, HelmCharts and Applications that install into the namespace that we report on.
    installing_in_scope: HashSet<ObjectRef>,
    /// For each release and Kustomization, a Bound PVC that it created and so could delete.
    bound_claims: HashMap<ObjectRef, ObjectRef>,
    /// The UIDs in the `claimRef` of a PV. Deleting such a PVC releases the PV, even while the PVC is Pending.
    claimed_uids: HashSet<String>,
    /// The Released PVs, by the PVC that they were bound to.
    released: HashMap<ObjectRef, Vec<Object>>,
}

fn without_ordinal(namespace: &str, claim: &str) -> Option<ObjectRef> {
    let (stem, _) = claim.rsplit_once('-').filter(|(_, ordinal)| ordinal.parse::<u32>().is_ok())?;
    Some(ObjectRef::new(Kind::PersistentVolumeClaim, namespace, stem))
}

impl<'a> Owners<'a> {
    pub fn of(facts: &'a Facts) -> Self {
        let store = &facts.cluster.store;
        let (users, stateful_sets, installers, installing_in_scope, bound_claims, claimed_uids, released) =
            Default::default();
        let mut owners =
            Self { facts, users, stateful_sets, installers, installing_in_scope, bound_claims, claimed_uids, released };
        for kind in Kind::WORKLOADS {
            store.all(kind).objects().iter().for_each(|object| owners.add_workload(object));
        }
        owners.add_installers();
        for claim in store.all(Kind::PersistentVolumeClaim).iter::<Claim>().filter(|claim| claim.is_bound()) {
            let meta = &claim.metadata;
            for owner in owners.release_of(meta).into_iter().chain(meta.kustomization()) {
                owners.bound_claims.entry(owner).or_insert_with(|| ObjectRef::of(Kind::PersistentVolumeClaim, meta));
            }
        }
        for object in store.all(Kind::PersistentVolume).objects() {
            let Some(volume) = object.as_a::<Volume>() else { continue };
            let Some(to) = &volume.spec.claim_ref else { continue };
            owners.claimed_uids.extend((!to.uid.is_empty()).then(|| to.uid.clone()));
            if let Some(claim) = volume.claim().filter(|_| volume.status.phase == "Released") {
                owners.released.entry(claim).or_default().push(object.clone());
            }
        }
        owners
    }

    fn add_installers(&mut self) {
        let facts = self.facts;
        let installers = [Kind::HelmRelease, Kind::K3sHelmChart].map(|kind| facts.cluster.store.all(kind));
        for object in installers.iter().flat_map(|all| all.objects()) {
            let Some(install) = Install::of(object).filter(|install| !install.is_remote) else { continue };
            self.installing_in_scope.extend(facts.is_in_scope(&install.namespace).then(|| install.owner.clone()));
            let mut record = install.record();
            if let Some(release) = object.as_a::<Release>() {
                // Until Flux has acted on a new name, the stored objects have the old one.
                release.status.history.iter().take(1).for_each(|deployed| record.name.clone_from(&deployed.name));
                let stored = ObjectRef { namespace: release.storage_namespace().into(), ..record.clone() };
                self.installers.insert(stored, install.owner.clone());
            }
            self.installers.insert(record, install.owner);
        }
        for (id, application) in facts.applications.iter() {
            let namespaces = application.resources.keys().map(|resource| &resource.namespace);
            let is_in_scope = namespaces.chain([&application.destination.namespace]).any(|own| facts.is_in_scope(own));
            self.installing_in_scope.extend(is_in_scope.then(|| id.clone()));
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

    /// The HelmRelease or k3s HelmChart that installs a Helm release.
    pub fn installer_of(&self, release: &ObjectRef) -> Option<ObjectRef> {
        self.installers.get(release).cloned()
    }

    pub fn bound_claim_of(&self, owner: &ObjectRef) -> Option<&ObjectRef> {
        self.bound_claims.get(owner)
    }

    pub fn is_claimed_by_uid(&self, uid: &str) -> bool {
        self.claimed_uids.contains(uid)
    }

    pub fn released_from(&self, claim: &ObjectRef) -> impl Iterator<Item = &Volume> {
        self.released.get(claim).into_iter().flatten().filter_map(Object::as_a)
    }

    /// The Kustomization, Application, HelmRelease, HelmChart or Helm release that applies the object.
    pub fn manager_of(&self, object: &Object) -> Option<ObjectRef> {
        let installer = object.meta().helm_record().and_then(|release| self.installer_of(&release));
        object.meta().manager_in_cluster(self.facts.applications.of(object).cloned(), installer)
    }

    pub fn is_applied_by(&self, id: &ObjectRef, application: &ObjectRef) -> bool {
        self.facts.cluster.store.get(id).is_some_and(|object| self.facts.applications.of(&object) == Some(application))
    }

    /// The HelmRelease or HelmChart that created the object, or else the Helm release.
    fn release_of(&self, object: &Meta) -> Option<ObjectRef> {
        object.helm_record().map(|release| self.installer_of(&release).unwrap_or(release))
    }

    /// The workloads, releases and Applications that cannot run without this PVC or workload.
    pub fn dependents(&self, object: &Object) -> Vec<ObjectRef> {
        let id = object.reference();
        let users = (id.kind == Kind::PersistentVolumeClaim).then(|| self.users(&id)).into_iter().flatten();
        let owners = |object: &Object| [self.release_of(object.meta()), self.facts.applications.of(object).cloned()];
        let of_users = users.flat_map(|user| owners(user).into_iter().chain([Some(user.reference())]));
        of_users.chain(owners(object)).flatten().collect()
    }

    pub fn is_in_scope(&self, id: &ObjectRef) -> bool {
        let facts = self.facts;
        let claim = facts.cluster.store.get(id).and_then(|stored| stored.as_a::<Volume>()?.spec.claim_ref.clone());
        let namespace = claim.as_ref().map_or(&id.namespace, |claim| &claim.namespace);
        facts.is_in_scope(if id.kind == Kind::Namespace { &id.name } else { namespace })
            || self.installing_in_scope.contains(id)
    }
}
