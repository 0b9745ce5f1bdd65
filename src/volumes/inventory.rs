//! Builds one row for each PVC, and for each PV without a PVC.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;

use crate::cluster::keeping::{self, Keeping};
use crate::cluster::usage::Usage;
use crate::doctor::Pods;
use crate::model::{Claim, KeepMark, Kind, ObjectRef, Volume, Workload, text};
use crate::view::{Filter, Query, Store, View};

pub struct Inventory<'a> {
    /// PVCs, PVs and workloads. With `keeping`, also namespaces and StorageClasses.
    pub store: &'a Store,
    pub pods: &'a Pods,
    pub usage: &'a Usage,
    /// Whether all pods and workloads were read.
    pub knows_users: bool,
    pub keeping: Option<&'a Keeping>,
    pub now: i64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row<'a> {
    pub namespace: &'a str,
    pub claim: &'a str,
    pub volume: &'a str,
    pub size: &'a str,
    pub bytes: i128,
    /// `None` unless a pod has it mounted and its driver reports that.
    pub used: Option<Used>,
    pub class: &'a str,
    /// `None` if there is no PVC to delete, or its PV is not known.
    pub on_delete: Option<OnDelete>,
    /// With [`OnDelete::Keep`].
    pub keep_seconds: Option<i64>,
    pub used_by: BTreeSet<String>,
    pub state: State,
    pub kept_until: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Used {
    pub bytes: u64,
    pub percent: u64,
    /// Whether the figures are those of a larger filesystem, in which the volume is only a folder.
    pub shared: bool,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum OnDelete {
    Delete,
    Keep,
    Retain,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub enum State {
    InUse,
    /// Bound, and no pod uses it or is about to.
    Unused,
    Released,
    Reserved,
    Kept,
    /// A PV that any PVC can bind to.
    Available,
    /// The PVC is being deleted, or the driver has not yet deleted the PV.
    Deleting,
    Pending,
    Lost,
    /// Bound, and its users could not be read.
    Unknown,
}

impl From<State> for &str {
    fn from(state: State) -> Self {
        match state {
            State::InUse => "in-use",
            State::Unused => "unused",
            State::Released => "released",
            State::Reserved => "reserved",
            State::Kept => "kept",
            State::Available => "available",
            State::Deleting => "deleting",
            State::Pending => "pending",
            State::Lost => "lost",
            State::Unknown => "unknown",
        }
    }
}

impl State {
    /// Whether it is a disk that costs money and serves no pod.
    pub fn is_unused(self) -> bool {
        matches!(self, Self::Unused | Self::Released | Self::Reserved | Self::Kept | Self::Available | Self::Deleting)
    }
}

#[derive(Default)]
struct Users {
    names: BTreeSet<String>,
    /// Whether one of the users runs, or will run without a change.
    is_active: bool,
}

impl Users {
    fn add(&mut self, id: &ObjectRef, is_active: bool) {
        self.names.insert(format!("{}/{}", id.kind.word(), id.name));
        self.is_active |= is_active;
    }
}

impl Inventory<'_> {
    /// Passes the sorted rows of the namespace to `take`. An empty namespace means all namespaces.
    pub fn with_rows<T>(&self, namespace: &str, take: impl FnOnce(Vec<Row<'_>>) -> T) -> T {
        let (claims, volumes) = (self.store.all(Kind::PersistentVolumeClaim), self.store.all(Kind::PersistentVolume));
        let by_name: HashMap<_, _> = volumes.iter::<Volume>().map(|volume| (&volume.metadata.name, volume)).collect();
        let (mut users, mut shown, mut rows) = (self.users(), HashSet::new(), Vec::new());
        for claim in claims.iter::<Claim>() {
            let volume = by_name.get(&claim.spec.volume_name).copied().filter(|volume| volume.is_bound_to(claim));
            shown.extend(volume.map(|volume| &volume.metadata.name));
            let mut own =
                users.remove(&ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata)).unwrap_or_default();
            self.add_stateful_set(claim, &mut own);
            rows.push(self.of_claim(claim, volume, own));
        }
        let others = volumes.iter::<Volume>().filter(|volume| !shown.contains(&volume.metadata.name));
        rows.extend(others.map(|volume| self.of_volume(volume)));
        rows.retain(|row| namespace.is_empty() || row.namespace == namespace);
        rows.sort_unstable_by_key(|row| (row.namespace, row.claim, row.state, row.volume));
        take(rows)
    }

    /// A CronJob between two runs uses its PVC too.
    fn users(&self) -> HashMap<ObjectRef, Users> {
        let mut users = HashMap::<_, Users>::new();
        for pod in self.pods.iter().filter(|pod| !pod.has_ended()) {
            pod.claims().for_each(|claim| users.entry(claim).or_default().add(&pod.owner, true));
        }
        for kind in Kind::WORKLOADS.into_iter().filter(|kind| *kind != Kind::Pod) {
            for workload in self.store.all(kind).iter::<Workload>().filter(|workload| !workload.has_controller()) {
                for (name, _) in workload.named_claims() {
                    let claim = ObjectRef::new(Kind::PersistentVolumeClaim, &workload.metadata.namespace, name);
                    users.entry(claim).or_default().add(&workload.reference(), workload.runs_pods());
                }
            }
        }
        users
    }

    fn add_stateful_set(&self, claim: &Claim, users: &mut Users) {
        let Some((stem, ordinal)) = claim.stem_and_ordinal() else { return };
        let sets =
            self.store.ask(&Query::new(Kind::StatefulSet, Filter::MakingClaims, &claim.metadata.namespace, stem));
        sets.iter::<Workload>().for_each(|set| users.add(&set.reference(), set.ordinals().contains(&ordinal)));
    }

    fn of_claim<'r>(&self, claim: &'r Claim, volume: Option<&'r Volume>, users: Users) -> Row<'r> {
        let state = match &*claim.status.phase {
            "Lost" => State::Lost,
            _ if !claim.is_bound() => State::Pending,
            _ if users.is_active => State::InUse,
            _ if claim.metadata.deletion_timestamp.is_some() => State::Deleting,
            _ if self.knows_users => State::Unused,
            _ => State::Unknown,
        };
        let own = Some(claim.status.capacity()).filter(|size| size.bytes().is_some()).unwrap_or(claim.size());
        let size = volume.map_or(own, Volume::capacity);
        let keep_seconds =
            volume.and_then(|volume| keeping::seconds(self.keeping, claim, volume, self.store, self.now));
        let on_delete = volume.map(|volume| match keep_seconds {
            Some(_) => OnDelete::Keep,
            None if volume.is_retained() => OnDelete::Retain,
            None => OnDelete::Delete,
        });
        let bytes = size.bytes().unwrap_or_default();
        let filesystem = self.usage.of(&ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata));
        Row {
            namespace: &claim.metadata.namespace,
            claim: &claim.metadata.name,
            volume: &claim.spec.volume_name,
            size: size.text(),
            bytes,
            used: filesystem.map(|it| Used {
                bytes: it.used_bytes,
                percent: it.percent_used(),
                shared: it.is_shared(bytes),
            }),
            class: claim.class_name().unwrap_or_default(),
            on_delete,
            keep_seconds,
            used_by: users.names,
            state,
            kept_until: None,
        }
    }

    fn of_volume<'r>(&self, volume: &'r Volume) -> Row<'r> {
        let mark = KeepMark::in_force_on(volume).filter(|mark| !mark.is_reserved());
        let state = match &volume.spec.claim_ref {
            _ if volume.metadata.deletion_timestamp.is_some() => State::Deleting,
            None => State::Available,
            Some(_) if volume.is_unbound() => State::Reserved,
            Some(_) if mark.is_some() => State::Kept,
            // It was bound, or its PVC was deleted, between the two lists.
            Some(_) if !matches!(&*volume.status.phase, "Released" | "Failed") => State::Unknown,
            Some(_) if volume.is_retained() => State::Released,
            Some(_) => State::Deleting,
        };
        let (namespace, claim) = volume.spec.claim_ref.as_ref().map_or(("", ""), |to| (&to.namespace, &to.name));
        Row {
            namespace,
            claim,
            volume: &volume.metadata.name,
            size: volume.capacity().text(),
            bytes: volume.bytes(),
            used: None,
            class: volume.class_name(),
            on_delete: None,
            keep_seconds: None,
            used_by: BTreeSet::new(),
            state,
            kept_until: mark.filter(|_| state == State::Kept).map(|mark| text::time(mark.deadline(volume, self.now))),
        }
    }
}
