//! Whom a stuck claim holds up: its workloads, their Helm release, and the HelmRelease that manages that.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::doctor::facts::Facts;
use crate::doctor::problem::{HELM_RELEASE, Id};
use crate::model::{Kind, Meta, Object, Release, Workload};

#[derive(Default)]
pub struct Owners {
    /// By the claim that they name.
    users: HashMap<Id, Vec<Object>>,
    /// By the name of their claims without the ordinal. These claims lack Helm's annotations.
    stateful_sets: HashMap<Id, Object>,
    /// The HelmRelease of each Helm release, under both its target and its storage namespace.
    managers: HashMap<Id, Id>,
    /// The HelmReleases that install into the namespace under report.
    visitors: HashSet<Id>,
    /// Each workload and release that is held up, and the first stuck object that does so.
    pub held: BTreeMap<Id, Id>,
}

fn without_ordinal(namespace: &str, claim: &str) -> Option<Id> {
    let (stem, _) = claim.rsplit_once('-').filter(|(_, ordinal)| ordinal.parse::<u32>().is_ok())?;
    Some(Id::new(Kind::PersistentVolumeClaim.name(), namespace, stem))
}

impl Owners {
    pub fn of(facts: &Facts) -> Self {
        let mut owners = Self::default();
        for kind in Kind::WORKLOADS {
            facts.store.all(kind).objects().iter().for_each(|object| owners.add_workload(object));
        }
        for release in facts.store.all(Kind::HelmRelease).iter::<Release>().filter(|release| !release.is_remote()) {
            let id = Id::new(Kind::HelmRelease.name(), &release.metadata.namespace, &release.metadata.name);
            let name = facts
                .flux
                .get(&id)
                .and_then(|flux| flux.helm_name())
                .map_or_else(|| release.release_name(), str::to_owned);
            for namespace in [release.target_namespace(), release.storage_namespace()] {
                owners.managers.insert(Id::new(HELM_RELEASE, namespace, &name), id.clone());
            }
            owners.visitors.extend(facts.is_in_scope(release.target_namespace()).then_some(id));
        }
        owners
    }

    fn add_workload(&mut self, object: &Object) {
        let Some(workload) = object.as_a::<Workload>() else { return };
        let namespace = &workload.metadata.namespace;
        for (claim, _) in workload.named_uses() {
            self.users
                .entry(Id::new(Kind::PersistentVolumeClaim.name(), namespace, claim))
                .or_default()
                .push(object.clone());
        }
        let templates = workload.templates.iter().filter(|template| !template.ephemeral);
        let stems = templates.filter_map(|template| without_ordinal(namespace, &template.claim.metadata.name));
        self.stateful_sets.extend(stems.map(|stem| (stem, object.clone())));
    }

    pub fn stateful_set(&self, claim: &Id) -> Option<&Object> {
        self.stateful_sets.get(&without_ordinal(&claim.namespace, &claim.name)?)
    }

    pub fn users(&self, claim: &Id) -> impl Iterator<Item = &Object> {
        self.users.get(claim).into_iter().flatten().chain(self.stateful_set(claim))
    }

    /// The HelmRelease that manages a Helm release, or else that release itself.
    pub fn manager(&self, release: Id) -> Id {
        self.managers.get(&release).cloned().unwrap_or(release)
    }

    /// Notes whom this stuck claim or workload holds up.
    pub fn hold_up(&mut self, stuck: &Object) {
        let id = Id::of(stuck);
        let users = (stuck.kind == Kind::PersistentVolumeClaim).then(|| self.users(&id)).into_iter().flatten();
        let release = |meta: &Meta| {
            let namespace = meta.annotation("meta.helm.sh/release-namespace").unwrap_or(&meta.namespace);
            Some(self.manager(Id::new(HELM_RELEASE, namespace, meta.helm_release()?)))
        };
        let holders = users.flat_map(|user| [Some(Id::of(user)), release(user.meta())]).chain([release(stuck.meta())]);
        for holder in holders.flatten().collect::<Vec<_>>() {
            self.held.entry(holder).or_insert_with(|| id.clone());
        }
    }

    pub fn is_in_scope(&self, id: &Id, facts: &Facts) -> bool {
        facts.is_in_scope(&id.namespace) || self.visitors.contains(id)
    }
}
