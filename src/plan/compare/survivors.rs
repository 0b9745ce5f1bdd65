//! The rows of the PVCs that are in the cluster after a change.

use super::Change;
use super::Compared;
use super::fate::Fate;
use super::updates::Update;
use super::wording::why_kept;
use crate::model::Applier;
use crate::plan::row::{Outcome, Row, Spot, Verdict};
use crate::plan::side::{Disk, DiskKey, Item, Maker};
use crate::prelude::*;
use crate::rules::deletion::Kept;
use crate::rules::shared::expansion::{NEW_CLAIM, class_of, refused_growth, size_field};

impl<'a> Change<'a> {
    /// For a PVC of the old side that is not deleted.
    pub(super) fn survivor(&self, key: &DiskKey, disk: &'a Disk, all: &mut Compared) -> Option<Row> {
        let (item, new) = (self.before.maker(disk), self.after.made(key));
        let fate = if disk.maker == Maker::Unknown { Fate::Stays } else { self.fate(item) };
        if matches!(fate, Fate::Unknown) && new.is_none() {
            return None;
        }
        let is_updated = matches!(disk.maker, Maker::Manifest | Maker::Template) && !matches!(fate, Fate::Goes(_));
        let new_item = self.after.counterpart(item).filter(|_| is_updated);
        let update = new_item.and_then(|new| Some((new, self.update(item, new)?)));
        if let Some((new, Update { refusal: Some(refusal), is_forced: false, .. })) = &update {
            return Some(self.refused(&disk.claim, new, refusal));
        }
        let row = self
            .abandoned(key, disk, &fate, all)
            .or_else(|| self.resized(disk, new?, update.as_ref().map(|(_, update)| update)))
            .or_else(|| self.moved(disk, new?, &fate));
        let update = update.as_ref().map(|(_, update)| update);
        if let Some(words) = new.and_then(|new| self.without_effect(disk, new, update)) {
            all.remark(words, &key.0);
        }
        row.map(|row| Row { spot: row.spot.or_else(|| Some(self.spot(key, disk))), ..row })
    }

    /// What to say of an edit that may not reach the PVC.
    fn without_effect(&self, old: &Disk, new: &Disk, update: Option<&Update>) -> Option<&'static str> {
        let (was, is) = (old.claim.class_name(), new.claim.class_name());
        let has_default = |stored: &Claim| stored.class_name().is_none() && !stored.is_stored();
        let (old_item, new_item) = (self.before.maker(old), self.after.maker(new));
        match (new.maker, update) {
            (_, Some(update)) => (is.is_some() && update.stored.as_a().is_some_and(has_default)).then_some(
                "Kubernetes refuses the class that these PVCs now name, unless it is the default class that \
                    they were given",
            ),
            (Maker::Operator { .. }, _) => (was != is && is.is_some())
                .then_some("These PVCs keep their class, although their operator is now given another class"),
            (Maker::Manifest, _) => {
                let is_edited = was != is || old.claim.size().bytes() != new.claim.size().bytes();
                (is_edited && self.is_skipped(old_item.object.meta(), new_item)).then_some(
                    "These PVCs keep their size and class, as they are marked so that Flux does not update \
                        them",
                )
            }
            _ => None,
        }
    }

    fn refused(&self, claim: &Claim, new: &Item, refusal: &Finding) -> Row {
        let of_set = if new.object.kind == Kind::StatefulSet {
            format!("It is a PVC of the {}. ", new.shown())
        } else {
            String::new()
        };
        Row {
            by: self.after.applier(new).map(ToString::to_string),
            fix: Some(refusal.fix.as_prose()),
            spot: Some(Spot { is_before: false, manifest: new.manifest, field: refusal.path.clone() }),
            ..Row::new(&self.as_it_is(claim), Outcome::Refuse, Verdict::Fails, of_set + &refusal.message)
        }
    }

    fn abandoned(&self, key: &DiskKey, disk: &'a Disk, fate: &Fate, all: &mut Compared) -> Option<Row> {
        let (id, item, is_declared) = (&key.0, self.before.maker(disk), self.after.made(key).is_some());
        let users: HashSet<_> = self.after.users(key).map(|new| &new.key).collect();
        let has_same_users = || self.before.users(key).all(|old| users.contains(&old.key));
        if has_same_users() && (is_declared || disk.maker == Maker::Unknown) {
            return None;
        }
        let apps = self.apps(id, Some(item).filter(|_| disk.maker != Maker::Unknown));
        let left = if let Fate::Left(by, kept) = fate { Some((by, *kept)).filter(|_| !is_declared) } else { None };
        let is_replaced = apps.leaving.is_some() && apps.replacement.is_some();
        // A backup does not use the data.
        let has_only_jobs = apps.leaving.is_some_and(|app| !app.is_job()) && self.after.users(key).all(Item::is_job);
        let is_in_use = !(users.is_empty() || has_only_jobs);
        if (is_in_use && !is_replaced) || apps.may_mount || !(apps.are_known || left.is_some()) {
            left.inspect(|_| all.remark("These PVCs stay in the cluster, although nothing applies them any more", id));
            return None;
        }
        if disk.maker == Maker::Unknown && self.stored(id).is_none() {
            // If nothing creates a PVC of this name, the name may have been a mistake.
            let others = apps.leaving.iter().flat_map(|app| &app.mounts).map(String::as_str);
            let is_typo =
                text::near_miss(&id.name, others).is_some_and(|near| !near.ends_with(|c: char| c.is_ascii_digit()));
            if is_typo || !apps.stay {
                return None;
            } else if self.before.has_all_claims_in(&id.namespace) {
                all.remark(
                    "No file creates these PVCs, and their apps stop mounting them. --cluster shows whether \
                    they exist",
                    id,
                );
                return None;
            }
        }

        let stem = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
        let has_sibling = |new: &Item| {
            new.mounted().any(|own| {
                self.before.disks.contains_key(&(own.clone(), key.1.clone())) && stem(&own.name) == stem(&id.name)
            })
        };
        let is_idle = |new: &Item| new.object.as_a().is_some_and(|set: &Workload| set.replicas == Some(0));
        let same = self.after.counterpart(item).filter(|_| !matches!(disk.maker, Maker::Manifest | Maker::Unknown));
        if same.is_some_and(|new| new.object.as_a().is_some_and(|set: &Workload| set.replicas.is_none())) {
            return None;
        }
        let is_scaled_down = same.is_some_and(|new| has_sibling(new) || is_idle(new));
        let moves_cluster = self.moves_to_other_cluster(item);
        let (stays, afterwards) = match left {
            _ if moves_cluster => (
                "The PVC stays.".into(),
                " Its Application now deploys to another cluster, which does not have the data.".into(),
            ),
            // Operators differ in what they do with the PVC of a replica that they stop.
            _ if is_scaled_down && disk.maker != Maker::Template => return None,
            _ if is_scaled_down => (
                "The PVC stays.".into(),
                format!(" The {} is scaled down, and mounts it again when it is scaled up.", item.shown()),
            ),
            Some((by, kept)) if disk.maker == Maker::Manifest => {
                (format!("The PVC stays, as {}.", why_kept(by.as_deref(), kept)), apps.story())
            }
            Some((by, kept)) => {
                (format!("The PVC and its {} stay, as {}.", item.shown(), why_kept(by.as_deref(), kept)), apps.story())
            }
            None => ("The PVC stays.".into(), apps.story()),
        };
        let fix = match apps.advice(id) {
            _ if moves_cluster => "Copy the data to the other cluster with pv-migrate.".into(),
            Some(advice) if apps.is_fixed => format!("Keep the old names, or {advice}"),
            Some(advice) => format!("To keep using the data, {advice}"),
            None => "Mount the PVC again. If the data is no longer needed, accept this row, and delete the PVC later."
                .into(),
        };
        let fails = (apps.stay || moves_cluster) && !is_scaled_down;
        let by = apps.leaving.map(Item::shown).or_else(|| self.before.applier(item).map(ToString::to_string));
        Some(Row {
            by,
            protected_by: left.and_then(|(_, kept)| matches!(kept, Kept::Mark(_)).then_some("keep mark")),
            fix: fails.then_some(fix),
            ..Row::new(
                &self.as_it_is(&disk.claim),
                Outcome::Abandon,
                if fails { Verdict::Fails } else { Verdict::Warns },
                stays + &afterwards,
            )
        })
    }

    fn moves_to_other_cluster(&self, item: &Item) -> bool {
        let new = item.unit.as_ref().and_then(|id| self.after.units.get(id)).map(|unit| &*unit.applier);
        matches!(self.before.applier(item).zip(new), Some((Applier::ArgoCd(old), Applier::ArgoCd(new))) if !old.has_same_cluster(new))
    }

    fn resized(&self, old: &Disk, new: &Disk, update: Option<&Update>) -> Option<Row> {
        let (item, size) = (self.after.maker(new), new.claim.size());
        let stored = match new.maker {
            Maker::Manifest => update?.stored.as_a::<Claim>()?.clone(),
            Maker::Operator { is_resized: true, .. } if old.claim.size().bytes() != size.bytes() => {
                self.as_it_is(&old.claim)
            }
            _ => return None,
        };
        let change = format!("from {} to {size}", stored.size());
        let refusal = match new.maker {
            Maker::Manifest => None,
            _ if size.is_below(stored.size()) => Some((
                format!("The {} shrinks it {change}, and a volume cannot shrink.", item.shown()),
                format!("Keep the size. {NEW_CLAIM}"),
            )),
            _ => refused_growth(&stored, size, self.new_cx).map(|(reason, fix)| {
                (
                    format!("The {} grows it {change}, which Kubernetes refuses, as {reason}.", item.shown()),
                    fix.headline(),
                )
            }),
        };
        let row = match (refusal, update.and_then(|it| it.stall.as_ref())) {
            (Some((message, fix)), _) => {
                Row { fix: Some(fix), ..Row::new(&stored, Outcome::Refuse, Verdict::Fails, message) }
            }
            _ if !stored.size().is_below(size) => return None,
            (None, Some(stall)) => {
                let message = format!("Kubernetes accepts the size {size}. {}", stall.message);
                Row { fix: Some(stall.fix.headline()), ..Row::new(&new.claim, Outcome::Grow, Verdict::Warns, message) }
            }
            (None, None) => {
                let is_known = class_of(&stored, self.new_cx).present().is_some();
                let doubt = if is_known { "" } else { ", if its class has allowVolumeExpansion" };
                Row::new(&new.claim, Outcome::Grow, Verdict::Passes, format!("It grows {change}{doubt}."))
            }
        };
        let field = if new.maker == Maker::Manifest { size_field() } else { new.field.clone() };
        let spot = Some(Spot { is_before: false, manifest: item.manifest, field });
        Some(Row { by: self.after.applier(item).map(ToString::to_string), spot, ..row })
    }

    fn moved(&self, old: &Disk, new: &Disk, fate: &Fate) -> Option<Row> {
        let (Fate::Left(by, kept), Maker::Manifest) = (fate, old.maker) else { return None };
        let from = self.before.applier(self.before.maker(old))?;
        let to = self.after.applier(self.after.maker(new)).map_or("plain manifests".into(), ToString::to_string);
        let message =
            format!("It moves from the {from} to the {to}. That is safe, as {}.", why_kept(by.as_deref(), *kept));
        Some(Row {
            by: Some(from.to_string()),
            protected_by: matches!(kept, Kept::Mark(_)).then_some("keep mark"),
            ..Row::new(&new.claim, Outcome::Move, Verdict::Passes, message)
        })
    }

    /// For a PVC that only the new side creates.
    pub(super) fn created(&self, disk: &Disk) -> Option<Row> {
        let item = self.after.maker(disk);
        let old = self.before.counterpart(item).filter(|_| disk.maker == Maker::Template);
        if let Some((old, Update { refusal: Some(refusal), is_forced: false, .. })) =
            old.and_then(|old| Some((old, self.update(old, item)?)))
        {
            // If the StatefulSet already has PVCs, their rows report the refusal.
            return old
                .mounted()
                .all(|own| old.mounts.contains(&own.name))
                .then(|| self.refused(&disk.claim, item, &refusal));
        }
        let old_gap = item.unit.as_ref().map_or(self.before.gap.as_ref(), |id| self.before.units.get(id)?.gap.as_ref());
        let may_exist = old_gap.is_some_and(|gap| gap.is_total) && !self.cluster.is_some_and(|it| it.lacks(&disk.id()));
        if may_exist || self.stored(&disk.id()).is_some() {
            return None;
        }
        let message = match (disk.claim.source(), disk.claim.spec.volume_name.as_str()) {
            (Some((_, from)), _) => {
                format!("It is filled from the {}.", text::object(&text::printable(&from.kind), "", &from.name))
            }
            (None, "") if disk.claim.picks_volume() => "It binds to a PV that its selector matches.".into(),
            (None, "") => "It starts empty.".into(),
            (None, volume) => format!("It binds to the PV {}.", quoted(volume)),
        };
        Some(Row {
            by: self.after.applier(item).map(ToString::to_string),
            spot: Some(Spot { is_before: false, manifest: item.manifest, field: disk.field.clone() }),
            ..Row::new(&disk.claim, Outcome::Create, Verdict::Passes, message)
        })
    }
}
