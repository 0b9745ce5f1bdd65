//! Whether an object is still in the cluster after the change. That depends on the unit that applies the object, and on
//! the units above that unit.

use super::Change;
use crate::check::build::unit::{Gap, Parent, Unit};
use crate::model::{Applier, Meta};
use crate::plan::side::Item;
use crate::prelude::*;
use crate::rules::deletion::{self, Kept, Marks, Reinstall};

/// Units can apply each other.
const MAX_DEPTH: usize = 30;

#[derive(Clone)]
pub enum Fate {
    /// The unit that applied the object still applies it.
    Stays,
    /// The unit that applied the object stops applying it, and leaves it in the cluster.
    Left(Option<Arc<Applier>>, Kept),
    Goes(Cause),
    /// A side was not built far enough to tell.
    Unknown,
}

#[derive(Clone)]
pub struct Cause {
    /// `None` where the input does not show what applies the object.
    pub by: Option<Arc<Applier>>,
    pub event: Event,
    /// The unit that has the object after the change, if that is another unit.
    pub taken_by: Option<String>,
}

#[derive(Clone)]
pub enum Event {
    /// Its unit no longer has it.
    Dropped {
        /// Whether the same change turns pruning off, which may come too late.
        stops_pruning: bool,
        is_suspended: bool,
    },
    /// Its unit is deleted.
    Removed(Box<Cause>),
    Reinstalled(Reinstall),
    /// Its release is uninstalled after a failed upgrade.
    Remediated,
}

/// Where the change puts an object.
#[derive(Clone, Copy, PartialEq)]
enum Place<'a> {
    Nowhere,
    In(Option<&'a ObjectRef>),
}

impl Cause {
    /// Whether the object, or a unit above it, moves to another unit.
    pub fn is_move(&self) -> bool {
        self.taken_by.is_some() || matches!(&self.event, Event::Removed(outer) if outer.is_move())
    }
}

impl Change<'_> {
    /// If several units apply the object, returns the worst fate.
    pub(super) fn fate(&self, item: &Item) -> Fate {
        let of_one = |item: &Item| {
            let stored = self.stored(&item.object.reference());
            let marks = Marks { written: item.object.meta(), live: stored.as_ref().unwrap_or(&item.object).meta() };
            let to = self.after.counterpart(item).map_or(Place::Nowhere, |new| Place::In(new.unit.as_ref()));
            match &item.unit {
                Some(unit) => self.in_unit(unit, to, marks, 0),
                None if to == Place::Nowhere && (self.is_unread)(item) => Fate::Unknown,
                None => self.in_files(to, marks),
            }
        };
        let all = self.before.with_key(&item.key).map(of_one);
        let rank = |fate: &Fate| match fate {
            Fate::Goes(_) => 0,
            Fate::Unknown => 1,
            Fate::Stays => 2,
            Fate::Left(..) => 3,
        };
        all.min_by_key(rank).unwrap_or(Fate::Unknown)
    }

    fn in_unit(&self, id: &ObjectRef, to: Place<'_>, marks: Marks<'_>, depth: usize) -> Fate {
        let (is_same, new) = (to == Place::In(Some(id)), self.after.units.get(id));
        let unless_same = |fate| if is_same { Fate::Stays } else { fate };
        let Some(old) = self.before.units.get(id).filter(|_| depth < MAX_DEPTH) else {
            return unless_same(Fate::Unknown);
        };
        let by = Some(Arc::clone(&old.applier));
        let taken_by = match to {
            Place::In(_) if is_same => None,
            Place::In(unit) => Some(
                unit.and_then(|id| self.after.units.get(id))
                    .map_or("plain manifests".into(), |it| it.applier.to_string()),
            ),
            Place::Nowhere => None,
        };
        let goes = |event| Fate::Goes(Cause { by: by.clone(), event, taken_by: taken_by.clone() });
        let with_unit = |applier: &Applier, event| match deletion::on_removal(applier, marks) {
            Some(kept) => unless_same(Fate::Left(by.clone(), kept)),
            None => goes(event),
        };

        if let Some(reinstall) = new.and_then(|new| self.reinstall(id, old, new)) {
            return with_unit(&old.applier, Event::Reinstalled(reinstall));
        }
        let by_sync = match new {
            None => None,
            Some(_) if is_same => Some(Fate::Stays),
            Some(new) if hides(old.gap.as_ref(), new.gap.as_ref()) => Some(Fate::Unknown),
            Some(new) => Some(match self.kept_by_sync(id, old, new, marks) {
                Ok(kept) => Fate::Left(by.clone(), kept),
                Err(stops_pruning) => {
                    return goes(Event::Dropped { stops_pruning, is_suspended: new.applier.is_suspended() });
                }
            }),
        };
        if self.uninstalled.contains(id) {
            return with_unit(&old.applier, Event::Remediated);
        }
        match (self.of_unit(old, new, depth), by_sync) {
            (Fate::Goes(cause), _) => with_unit(&old.applier, Event::Removed(cause.into())),
            (_, Some(fate)) | (fate @ Fate::Left(..), None) => match fate {
                // The unit stays in the cluster, and so do its objects.
                Fate::Left(Some(outer), Kept::Mark(_)) if new.is_none() && outer != old.applier => {
                    Fate::Left(by, Kept::Setting("is itself marked to stay"))
                }
                fate => fate,
            },
            (_, None) => Fate::Unknown,
        }
    }

    /// What keeps the object. If nothing does, the error says whether the change turns pruning off. That can come too
    /// late: a parent applies the setting while the unit may already be applying the new revision.
    fn kept_by_sync(&self, id: &ObjectRef, old: &Unit, new: &Unit, marks: Marks<'_>) -> Result<Kept, bool> {
        if let (Applier::ArgoCd(old), Applier::ArgoCd(new)) = (&*old.applier, &*new.applier) {
            if !old.has_same_cluster(new) {
                return Ok(Kept::Setting("now deploys to another cluster"));
            } else if new.prunes_automatically && !new.allows_empty && !self.after.filled.contains(id) {
                return Ok(Kept::Setting("does not prune all of its objects without allowEmpty"));
            }
        }
        let kept = deletion::on_sync(Some(&new.applier), marks).ok_or(false)?;
        let was_pruning = deletion::on_sync(Some(&old.applier), marks).is_none() && !old.applier.is_suspended();
        if was_pruning { Err(true) } else { Ok(kept) }
    }

    fn reinstall(&self, id: &ObjectRef, old: &Unit, new: &Unit) -> Option<Reinstall> {
        let (Applier::HelmRelease(old), Applier::HelmRelease(new)) = (&*old.applier, &*new.applier) else {
            return None;
        };
        let charts = self.before.charts.get(id).zip(self.after.charts.get(id));
        deletion::reinstall(old, new, charts.map(|(old, new)| (old.as_str(), new.as_str())))
    }

    /// The fate of the object that asks for the unit.
    fn of_unit(&self, old: &Unit, new: Option<&Unit>, depth: usize) -> Fate {
        let (unmarked, stored) = (Meta::default(), self.stored(&old.applier.id()));
        let written = old.applier.meta().unwrap_or(&unmarked);
        let marks = Marks { written, live: stored.as_ref().map_or(written, Object::meta) };
        let to = match new.map(|new| &new.parent) {
            Some(Parent::Unit(id)) => Place::In(Some(id)),
            Some(Parent::Entry(_)) => Place::In(None),
            None => Place::Nowhere,
        };
        match &old.parent {
            Parent::Unit(parent) => self.in_unit(parent, to, marks, depth + 1),
            Parent::Entry(_) if new.is_some() => Fate::Stays,
            // Nothing deletes the Kustomization that Flux starts from.
            Parent::Entry(_) if matches!(*old.applier, Applier::Kustomization(_)) => Fate::Unknown,
            Parent::Entry(entry) if (self.doubts_entry)(entry) => Fate::Unknown,
            Parent::Entry(_) => self.in_files(to, marks),
        }
    }

    /// For an object that no unit of the input applies. Its labels and annotations may show which tool applies it.
    fn in_files(&self, to: Place<'_>, marks: Marks<'_>) -> Fate {
        let may_have_it = |unit: &Unit| match (&unit.gap, &*unit.applier) {
            (Some(Gap { is_chart: true, .. }), Applier::HelmRelease(it)) => {
                marks.live.helm_release() == Some(&it.release_name())
            }
            (Some(Gap { is_chart: true, .. }), applier) => {
                marks.live.helm_release().or(marks.live.argo_instance()) == Some(&applier.id().name)
            }
            (gap, _) => gap.as_ref().is_some_and(|gap| gap.is_total),
        };
        if to != Place::Nowhere {
            return Fate::Stays;
        } else if hides(self.before.gap.as_ref(), self.after.gap.as_ref()) || self.after.units.values().any(may_have_it)
        {
            return Fate::Unknown;
        }
        let by = self.applier_in_marks(marks.live).map(Arc::new);
        let dropped = |by: Option<Arc<Applier>>| {
            let is_suspended = by.as_ref().is_some_and(|it| it.is_suspended());
            Cause { by, event: Event::Dropped { stops_pruning: false, is_suspended }, taken_by: None }
        };
        let is_uninstalled = self.after.items.is_empty()
            || marks.written.helm_release().is_some_and(|name| !self.after.helm_releases.contains(name));
        match by.as_deref().filter(|it| it.is_helm() && is_uninstalled) {
            Some(helm) => match deletion::on_removal(helm, marks) {
                Some(kept) => Fate::Left(by, kept),
                None => Fate::Goes(Cause { by, event: Event::Removed(dropped(None).into()), taken_by: None }),
            },
            None => match deletion::on_sync(by.as_deref(), marks) {
                Some(kept) => Fate::Left(by, kept),
                None => Fate::Goes(dropped(by)),
            },
        }
    }

    fn applier_in_marks(&self, meta: &Meta) -> Option<Applier> {
        match meta.kustomization() {
            Some(id) => Some(Applier::Kustomization(Box::new(self.stored(&id)?.as_a().cloned()?))),
            None if meta.argo_instance().is_some() => None,
            None => meta.helm_record().map(Applier::Helm),
        }
    }
}

/// Whether an object that is missing from the new side may be in a part that was not built. A part that was left out of
/// both sides has not changed.
fn hides(old: Option<&Gap>, new: Option<&Gap>) -> bool {
    new.is_some_and(|gap| gap.is_total || old != new) || old.is_some_and(|gap| gap.is_total && !gap.is_chart)
}
