//! Builds both sides of a change, and pairs the builds that are for the same cluster.

use super::earlier::Earlier;
use crate::check::Mode;
use crate::check::build::Build;
use crate::check::build::flux::{self, Focus};
use crate::check::build::repository::Clusters;
use crate::check::build::unit::{Gap, Parent, Unit};
use crate::check::run::Run;
use crate::model::Applier;
use crate::output::Failure;
use crate::prelude::*;

#[derive(Default)]
pub struct Pairs {
    /// Before and after.
    pub all: Vec<[Build; 2]>,
    /// The failures of the new side.
    pub failures: Vec<Failure>,
    pub notes: Vec<String>,
    /// The entries of all new builds. `None` if there may be more.
    pub entries: Option<BTreeSet<String>>,
}

impl Pairs {
    /// With `is_focused`, a Flux Kustomization that has nothing to do with the change is not built.
    pub fn build(runs: [&Run<'_>; 2], earlier: &Earlier, config: &Config, is_focused: bool) -> anyhow::Result<Self> {
        let [old, new] = runs.map(|run| run.options);
        let mut notes = earlier.gaps.clone();
        let [mut before, mut after] = match earlier.deployed() {
            Some(build) => [Clusters { builds: vec![build], ..Clusters::default() }, runs[1].clusters()?],
            None if old.mode == Mode::Flux => {
                let [one, other] = runs.map(|run| run.kustomize().context(flux::NO_KUSTOMIZE));
                let focus = is_focused.then(|| Focus::new(&config.catalogue, earlier.changes_chart));
                flux::build_revisions(
                    &new.repository,
                    [&one?, &other?],
                    [&old.paths, &new.paths],
                    &config.catalogue,
                    focus,
                )?
            }
            None => {
                let (after, before) = (runs[1].clusters()?, runs[0].clusters());
                notes.extend(before.as_ref().err().map(|error| format!("Not built before the change: {error:#}.")));
                let lacks_entries = before.is_err();
                [before.unwrap_or(Clusters { lacks_entries, ..Clusters::default() }), after]
            }
        };
        for build in before.builds.iter_mut().chain(&mut after.builds) {
            build.objects.coverage.allow_empty();
            earlier.release().into_iter().for_each(|id| give_to_release(build, id));
        }
        for side in [&mut before, &mut after] {
            if side.failures.len() == side.empty_entries && !side.lacks_entries && side.empty_entries > 0 {
                side.failures.clear();
            }
        }
        ensure!(
            !(before.builds.is_empty() && after.builds.is_empty() && after.failures.is_empty()),
            "the input has no Application or ApplicationSet on either side"
        );
        if earlier.is_named_input {
            after.failures.extend(before.builds.iter_mut().flat_map(|it| it.objects.coverage.failures.clone()));
        }
        let entries = after.builds.iter().flat_map(|build| build.cluster.entries.iter().cloned());
        let entries = (!after.lacks_entries && after.failures.is_empty()).then(|| entries.collect());
        notes.extend(
            before.failures.iter().map(|it| format!("Not built before the change: {}: {}.", it.file, it.cause)),
        );
        notes.extend(after.notes.into_iter().filter(|note| !before.notes.contains(note)));
        let mut pairs = Self { all: Vec::new(), failures: after.failures, notes, entries };
        pairs.pair(before.builds, after.builds, before.lacks_entries || !before.failures.is_empty());
        Ok(pairs)
    }

    fn pair(&mut self, mut before: Vec<Build>, after: Vec<Build>, lacks_old: bool) {
        let shared = |one: &Build, other: &Build| one.cluster.entries.intersection(&other.cluster.entries).count();
        // The units that apply a cluster's objects may still exist after the last Application for that cluster is
        // removed.
        let emptied = |old: &Build, new: Option<&Build>| {
            let (units, gap) = new.map(|it| (Arc::clone(&it.units), it.gap.clone())).unwrap_or_default();
            Build { cluster: old.cluster.clone(), is_elsewhere: old.is_elsewhere, units, gap, ..Build::default() }
        };
        let has_no_cluster = after.is_empty() && self.entries.is_some();
        let mut unpaired = Vec::new();
        for new in after {
            let is_same = |(_, old): &(usize, &Build)| {
                old.cluster.destination == new.cluster.destination && shared(old, &new) > 0
            };
            match before.iter().enumerate().filter(is_same).max_by_key(|(_, old)| shared(old, &new)) {
                Some((at, _)) => self.all.push([before.remove(at), new]),
                None => unpaired.push(new),
            }
        }
        // Entries that were renamed keep their order.
        let fit = |(old, new): (&Build, &Build)| {
            let [old, new] = [old, new].map(|it| it.cluster.destination.as_str());
            old == new || old.is_empty()
        };
        if before.len() == unpaired.len() && before.iter().zip(&unpaired).all(fit) {
            return self.all.extend(before.into_iter().zip(unpaired).map(Into::<[Build; 2]>::into));
        }
        let unknown = || Build { gap: lacks_old.then(|| Gap::total("it was not built")), ..Build::default() };
        self.all.extend(unpaired.into_iter().map(|new| [unknown(), new]));
        let known = self.all.len();
        for old in before {
            let related = self.all[..known].iter().map(|[_, new]| new).filter(|new| shared(&old, new) > 0);
            match related.max_by_key(|new| shared(&old, new)) {
                None if !has_no_cluster => {
                    let entries = text::listed(old.cluster.entries.iter().map(String::as_str));
                    self.notes
                        .push(format!("Not planned: the cluster of {entries}, which was not built after the change."));
                }
                new => {
                    let new = emptied(&old, new);
                    self.all.push([old, new]);
                }
            }
        }
    }
}

/// Assigns all objects of the build to that release, including the objects that were piped in.
fn give_to_release(build: &mut Build, id: &ObjectRef) {
    let applier = Arc::new(Applier::Helm(id.clone()));
    build.objects.files.iter_mut().for_each(|file| file.applier = Some(Arc::clone(&applier)));
    let objects = &build.objects;
    let is_unbuilt =
        !objects.coverage.failures.is_empty() || (!objects.installs.is_empty() && objects.rendered.is_empty());
    let gap = is_unbuilt.then(|| Gap::total("its manifests were not built")).or(build.gap.clone());
    build.units = [Unit { applier, parent: Parent::Entry(String::new()), gap }].into();
}
