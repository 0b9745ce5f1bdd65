//! What happens to the apps that use a PVC.

use super::Change;
use super::fate::Fate;
use crate::plan::side::{Disk, Item, Maker, Side};
use crate::prelude::*;

/// We search at most this many new apps in one namespace for a similar name.
const MAX_SEARCHED: usize = 200;

/// The apps and PVCs that only the new side has.
#[derive(Default)]
pub struct Newcomers<'a> {
    apps: HashMap<Likeness<'a>, Vec<&'a Item>>,
    /// By namespace, the new apps that have or may have PVCs.
    with_data: HashMap<&'a str, Vec<&'a Item>>,
    claims: HashSet<ObjectRef>,
    claims_by_name: HashMap<&'a str, &'a Disk>,
    claims_by_unit: HashMap<(&'a Option<ObjectRef>, &'a str), &'a Disk>,
    /// The units and namespaces in which an app of the old side still exists after the change.
    lasting: HashSet<(&'a Option<ObjectRef>, &'a str)>,
    /// The item for each Helm release of the old side, by its unit.
    releases: HashMap<&'a ObjectRef, &'a Item>,
}

/// What an app keeps when it is renamed or moved.
#[derive(PartialEq, Eq, Hash)]
enum Likeness<'a> {
    Name(&'a str),
    /// With its namespace, as many apps have the same image.
    Program(&'a str, &'a str),
    Release(&'a str),
}

/// The apps of one PVC.
pub struct Apps<'a> {
    /// Whether one of the apps exists after the change, under any name.
    pub stay: bool,
    /// Whether any app of the PVC is known.
    pub are_known: bool,
    /// An app that mounts the PVC after the change.
    pub still_mounting: Option<&'a Item>,
    /// An app that stops mounting the PVC, as it is after the change.
    pub leaving: Option<&'a Item>,
    /// The new PVC that takes its place.
    pub replacement: Option<ObjectRef>,
    /// Whether a claim template or an operator creates the PVC. Then no app can be told to mount it.
    pub is_fixed: bool,
    /// Whether an app that was not built may still mount the PVC.
    pub may_mount: bool,
}

fn likenesses<'a>(item: &'a Item, side: &'a Side) -> impl Iterator<Item = Likeness<'a>> {
    let unit = item.unit.as_ref().filter(|_| side.applier(item).is_some_and(|it| it.is_helm()));
    let release = unit.map(|id| id.name.as_str()).or(item.object.meta().helm_release());
    let program = Some(item.program.as_str()).filter(|it| !it.is_empty());
    let all = [
        Some(Likeness::Name(&item.key.name)),
        program.map(|it| Likeness::Program(it, &item.key.namespace)),
        release.map(Likeness::Release),
    ];
    all.into_iter().flatten()
}

/// Catches a project that is renamed together with its image. `cache-1` and `cache-12` are two apps.
fn is_similar_name(one: &str, other: &str) -> bool {
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    let rest = long.strip_prefix(short).or_else(|| long.strip_suffix(short));
    short.len() > 3 && rest.is_some_and(|rest| !rest.chars().all(|c| c.is_ascii_digit()))
}

impl<'a> Newcomers<'a> {
    pub fn of(before: &'a Side, after: &'a Side) -> Self {
        let mut all = Self::default();
        for item in after.items.iter().filter(|item| item.is_app()) {
            match before.counterpart(item) {
                Some(old) => drop(all.lasting.insert((&old.unit, &old.key.namespace))),
                None => {
                    likenesses(item, after).for_each(|likeness| all.apps.entry(likeness).or_default().push(item));
                    if item.is_unrendered || item.mounted().next().is_some() {
                        all.with_data.entry(&item.key.namespace).or_default().push(item);
                    }
                }
            }
        }
        for (key, disk) in
            after.disks.iter().filter(|(key, it)| it.maker != Maker::Unknown && !before.disks.contains_key(key))
        {
            all.claims.insert(key.0.clone());
            all.claims_by_name.insert(&key.0.name, disk);
            all.claims_by_unit.insert((&after.maker(disk).unit, &key.0.namespace), disk);
        }
        let releases = before.items.iter().filter(|item| item.object.kind == Kind::HelmRecord);
        all.releases = releases.filter_map(|item| Some((item.unit.as_ref()?, item))).collect();
        all
    }
}

impl<'a> Change<'a> {
    /// The apps that this app becomes after the change.
    fn heirs(&self, app: &'a Item) -> Vec<&'a Item> {
        // A rendered release is represented by its workloads.
        let is_peer = |new: &&Item| !new.is_rendered_release() || app.object.kind == Kind::HelmRecord;
        let alike = |likeness| {
            Vec::from_iter(self.newcomers.apps.get(&likeness).into_iter().flatten().copied().filter(is_peer))
        };
        let renamed = || likenesses(app, self.before).map(alike).find(|all| !all.is_empty());
        let similar = || {
            let beside = self.newcomers.with_data.get(app.key.namespace.as_str()).into_iter().flatten().copied();
            beside.take(MAX_SEARCHED).filter(|new| is_similar_name(&app.key.name, &new.key.name)).collect()
        };
        self.after.counterpart(app).map(|same| vec![same]).or_else(renamed).unwrap_or_else(similar)
    }

    /// `maker` is the item of the old side that creates the PVC.
    pub(super) fn apps(&self, claim: &ObjectRef, maker: Option<&'a Item>) -> Apps<'a> {
        let key = (claim.clone(), maker.map(|it| it.key.folder.clone()).unwrap_or_default());
        let users: Vec<_> = self.before.users(&key).filter(|user| user.is_app()).collect();
        let heirs: Vec<_> = users.iter().flat_map(|user| self.heirs(user)).collect();
        let mut leaving = heirs.iter().copied().filter(|heir| heir.mounted().all(|own| own != *claim));
        let gained = |heir: &'a Item| {
            let all: Vec<_> = heir.mounted().filter(|own| self.newcomers.claims.contains(own)).collect();
            let similarity = |own: &ObjectRef| (strsim::jaro(&own.name, &claim.name) * 1000.0) as i64;
            Some((heir, all.into_iter().rev().max_by_key(similarity)?))
        };
        let replaced = leaving.clone().find_map(gained);
        // If the PVC has no users, we assume that a new PVC replaces it if it has the same name, or the same unit and
        // namespace.
        let beside = || self.newcomers.claims_by_unit.get(&(&maker?.unit, claim.namespace.as_str())).copied();
        let guessed = self.newcomers.claims_by_name.get(claim.name.as_str()).copied().filter(|_| users.is_empty());
        let guessed = guessed.or_else(|| beside().filter(|_| users.is_empty())).map(Disk::id);

        let of_helm =
            users.iter().copied().chain(maker).filter(|it| self.before.applier(it).is_some_and(|it| it.is_helm()));
        let goes_on = |id: &ObjectRef| {
            self.after.units.contains_key(id)
                || self.newcomers.releases.get(id).is_some_and(|it| !self.heirs(it).is_empty())
        };
        let is_unknown = |user: &&'a Item| {
            self.heirs(user).iter().any(|heir| heir.may_mount_more) || matches!(self.fate(user), Fate::Unknown)
        };
        let (still_mounting, may_mount) = (
            self.after.users(&key).filter(|it| it.is_app()).min_by_key(|it| it.is_job()),
            users.iter().any(is_unknown),
        );
        Apps {
            stay: !heirs.is_empty()
                || still_mounting.is_some()
                || may_mount
                || guessed.is_some()
                || of_helm.filter_map(|item| item.unit.as_ref()).any(goes_on),
            are_known: !users.is_empty(),
            still_mounting,
            leaving: replaced.as_ref().map(|(heir, _)| *heir).or(leaving.next()),
            replacement: replaced.map(|(_, new)| new).or(guessed),
            is_fixed: maker.is_some_and(|it| it.object.kind != Kind::PersistentVolumeClaim),
            may_mount,
        }
    }

    /// For a PVC with no known user: whether an app in the same unit and namespace still exists after the change.
    pub(super) fn has_neighbour(&self, maker: &'a Item) -> bool {
        self.newcomers.lasting.contains(&(&maker.unit, maker.key.namespace.as_str()))
    }
}
