//! Compares the two sides of a change, and returns one row for each PVC that the change affects. It does no I/O.

mod apps;
mod deletions;
mod fate;
mod survivors;
mod updates;
mod wording;

use self::apps::Newcomers;
use self::deletions::Doomed;
use self::fate::{Cause, Event, Fate};
use super::row::{Row, Spot};
use super::side::{Disk, DiskKey, Item, Maker, Side};
use crate::check::judge::Stored;
use crate::check::objects::open_names::{NamePattern, is_open};
use crate::cluster::keeping::Keeping;
use crate::model::Meta;
use crate::prelude::*;
use crate::rules::Context;

/// One cluster, before and after.
pub struct Sides<'a> {
    pub before: &'a Side,
    pub after: &'a Side,
    /// With `--cluster` or `--stored`.
    pub cluster: Option<&'a Stored>,
    pub keeping: Option<&'a Keeping>,
    pub now: i64,
    /// The StorageClasses and PVs before the change, and after it.
    pub old_cx: &'a Context<'a>,
    pub new_cx: &'a Context<'a>,
    /// Whether the new side has the item's file, and has not read it.
    pub is_unread: &'a dyn Fn(&Item) -> bool,
    /// Whether the new side may have this entry, though it was not built for this cluster.
    pub doubts_entry: &'a dyn Fn(&str) -> bool,
}

pub struct Change<'a> {
    sides: Sides<'a>,
    newcomers: Newcomers<'a>,
    uninstalled: HashSet<ObjectRef>,
}

#[derive(Default)]
pub struct Compared {
    pub rows: Vec<Row>,
    /// The PVCs that get no row, grouped by the note about them.
    pub remarks: BTreeMap<&'static str, BTreeSet<String>>,
    /// Like `remarks`, for objects where we do not know what happens.
    pub doubts: BTreeMap<&'static str, BTreeSet<String>>,
}

impl<'a> std::ops::Deref for Change<'a> {
    type Target = Sides<'a>;

    fn deref(&self) -> &Sides<'a> {
        &self.sides
    }
}

impl Compared {
    fn remark(&mut self, words: &'static str, claim: &ObjectRef) {
        self.remarks.entry(words).or_default().insert(text::qualified(&claim.namespace, &claim.name));
    }

    fn doubt(&mut self, words: &'static str, id: &ObjectRef) {
        self.doubts.entry(words).or_default().insert(text::qualified(&id.namespace, &id.name));
    }
}

impl<'a> Change<'a> {
    pub fn new(sides: Sides<'a>) -> Self {
        let newcomers = Newcomers::of(sides.before, sides.after);
        let change = Self { sides, newcomers, uninstalled: HashSet::new() };
        Self { uninstalled: change.remediated(), ..change }
    }

    pub fn compare(&self) -> Compared {
        let (mut all, doomed) = (Compared::default(), self.deleted_namespaces());
        let is_new = |(key, _): &(&DiskKey, &Disk)| self.after.made(key).is_some() && self.before.made(key).is_none();
        let new = Vec::from_iter(self.after.disks.iter().filter(is_new).map(|(_, disk)| &disk.claim.metadata));
        let open = Vec::from_iter(new.iter().copied().filter(|meta| has_variable(meta)));
        for (key, disk) in &self.before.disks {
            let (id, meta) = (&key.0, &disk.claim.metadata);
            let candidates = if has_variable(meta) { &new } else { &open };
            if disk.maker != Maker::Unknown
                && self.after.made(key).is_none()
                && candidates.iter().any(|new| may_be_one(meta, new))
            {
                all.doubt("Not planned, as a new PVC may have the same name once its variables are filled in", id);
                continue;
            }
            let with_namespace =
                doomed.get(id.namespace.as_str()).map(|it| self.with_namespace(&disk.claim, Some(disk), it));
            let row = with_namespace.or_else(|| self.deleted(key, disk)).or_else(|| self.survivor(key, disk, &mut all));
            match row {
                Some(_) if self.cluster.is_some_and(|cluster| cluster.lacks(id)) => {
                    all.remark("Left out, as the cluster does not have them", id)
                }
                row => all.rows.extend(row),
            }
        }
        self.add_stored(&doomed, &mut all.rows);
        self.doubt_unrendered(&doomed, &mut all);
        let listed: HashSet<_> = all.rows.iter().map(|row| row.claim.clone()).collect();
        let new = self.after.disks.iter().filter(is_new).filter(|(key, _)| !listed.contains(&key.0));
        all.rows.extend(new.filter_map(|(_, disk)| self.created(disk)));
        all
    }

    /// Without the chart or the cluster, nothing shows which PVCs a release has.
    fn doubt_unrendered(&self, namespaces: &HashMap<&str, Doomed<'_>>, all: &mut Compared) {
        let is_reinstalled = |cause: &Cause| cause.is_move() || matches!(cause.event, Event::Reinstalled(_));
        for release in self.before.items.iter().filter(|item| item.is_unrendered && self.cluster.is_none()) {
            let words = match self.fate(release) {
                _ if namespaces.contains_key(release.key.namespace.as_str()) => {
                    "The namespace of these releases may be deleted, and with it the PVCs of their charts. --pull or \
                    --cluster shows whether they have any"
                }
                Fate::Goes(cause) if is_reinstalled(&cause) => {
                    "These releases may be uninstalled and installed again, which deletes the PVCs of their charts. \
                     --pull or --cluster shows whether they have any"
                }
                _ => continue,
            };
            all.doubt(words, &release.object.reference());
        }
    }

    fn stored(&self, id: &ObjectRef) -> Option<Object> {
        self.cluster?.store.get(id)
    }

    /// The PVC as the cluster has it, if that is known.
    fn as_it_is(&self, claim: &Claim) -> Claim {
        let stored = self.stored(&ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata));
        stored.and_then(|it| it.as_a().cloned()).unwrap_or_else(|| claim.clone())
    }

    /// Where the new side has the PVC, or else where the old one had it.
    fn spot(&self, key: &DiskKey, old: &Disk) -> Spot {
        match self.after.made(key).filter(|_| old.maker != Maker::Unknown) {
            Some(new) => Spot { is_before: false, manifest: self.after.maker(new).manifest, field: new.field.clone() },
            None => Spot { is_before: true, manifest: self.before.maker(old).manifest, field: old.field.clone() },
        }
    }
}

fn has_variable(meta: &Meta) -> bool {
    is_placeholder(&meta.name) || is_placeholder(&meta.namespace)
}

fn may_be_one(one: &Meta, other: &Meta) -> bool {
    let fits = match (NamePattern::of(one), NamePattern::of(other)) {
        (Some(one), Some(other)) => one.overlaps(&other),
        (Some(pattern), None) => pattern.matches(&other.name),
        (None, Some(pattern)) => pattern.matches(&one.name),
        (None, None) => one.name == other.name,
    };
    fits && (one.namespace == other.namespace || is_open(&one.namespace) || is_open(&other.namespace))
}
