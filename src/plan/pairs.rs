//! Builds both sides of a change, and tells which builds are for the same cluster.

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
    /// Those of the new side.
    pub failures: Vec<Failure>,
    pub notes: Vec<String>,
    /// The entries of all new builds. `None` if there may be more.
    pub entries: Option<BTreeSet<String>>,
}

impl Pairs {
    /// With `is_focused`, a Flux Kustomization that has nothing to do with the change is not built.
    pub fn build(runs: [&Run<'_>; 2], earlier: &Earlier, config: &Config, is_focused: bool) -> anyhow::Result<Self> {
        let [old, new] = runs.map(|run| run.options);
        let [mut before, mut after] = match earlier.deployed() {
            Some(build) => [Clusters { builds: vec![build], ..Clusters::default() }, runs[1].clusters()?],
            None if old.mode == Mode::Flux => {
                let [one, other] = runs.map(|run| run.kustomize().context(flux::NO_KUSTOMIZE));
                let focus = is_focused.then(|| Focus::new(&config.catalogue, earlier.changes_chart));
                flux::build_revisions(&new.repository, [&one?, &other?], &new.paths, &config.catalogue, focus)?
            }
            None => {
                let after = runs[1].clusters()?;
                let unbuilt = |error: anyhow::Error| Clusters {
                    failures: vec![Failure { file: "the input".into(), position: None, cause: format!("{error:#}") }],
                    ..Clusters::default()
                };
                [runs[0].clusters().unwrap_or_else(unbuilt), after]
            }
        };
        for build in before.builds.iter_mut().chain(&mut after.builds) {
            build.objects.coverage.allow_empty();
            earlier.release().into_iter().for_each(|id| give_to_release(build, id));
        }
        let entries = after.builds.iter().flat_map(|build| build.cluster.entries.iter().cloned());
        let entries = (!after.lacks_entries && after.failures.is_empty()).then(|| entries.collect());
        // An entry that the change adds has nothing to compare with.
        before.failures.retain(|it| it.file == "the input" || old.source.entry(Path::new(&it.file)).is_some());
        let unbuilt =
            before.failures.iter().map(|it| format!("Not built before the change: {}: {}.", it.file, it.cause));
        let notes = unbuilt.chain(after.notes.into_iter().filter(|note| !before.notes.contains(note))).collect();
        let mut pairs = Self { all: Vec::new(), failures: after.failures, notes, entries };
        pairs.pair(before.builds, after.builds, !before.failures.is_empty());
        Ok(pairs)
    }

    fn pair(&mut self, mut before: Vec<Build>, after: Vec<Build>, lacks_old: bool) {
        let shared = |one: &Build, other: &Build| one.cluster.entries.intersection(&other.cluster.entries).count();
        let only = (before.len() == 1 && after.len() == 1).then_some(0);
        let mut units = Vec::new();
        for new in after {
            let is_same = |(_, old): &(usize, &Build)| {
                old.cluster.destination == new.cluster.destination && shared(old, &new) > 0
            };
            let best =
                before.iter().enumerate().filter(is_same).max_by_key(|(_, old)| shared(old, &new)).map(|(at, _)| at);
            let only = only.filter(|at| {
                [&new, &before[*at]].iter().any(|it| it.cluster.destination.is_empty())
                    || before[*at].cluster.destination == new.cluster.destination
            });
            let unknown = || Build { gap: lacks_old.then(|| Gap::total("it was not built")), ..Build::default() };
            units.push(Build {
                cluster: new.cluster.clone(),
                units: Arc::clone(&new.units),
                gap: new.gap.clone(),
                ..Build::default()
            });
            self.all.push([best.or(only).map_or_else(unknown, |at| before.remove(at)), new]);
        }
        for old in before {
            // The last Application for a destination may be gone, while what applied it is still there.
            match units.iter().filter(|new| shared(&old, new) > 0).max_by_key(|new| shared(&old, new)) {
                Some(new) => {
                    let (cluster, is_elsewhere) = (old.cluster.clone(), old.is_elsewhere);
                    let new = Build {
                        cluster,
                        is_elsewhere,
                        units: Arc::clone(&new.units),
                        gap: new.gap.clone(),
                        ..Build::default()
                    };
                    self.all.push([old, new]);
                }
                None => {
                    let entries = text::listed(old.cluster.entries.iter().map(String::as_str));
                    self.notes
                        .push(format!("Not planned: the cluster of {entries}, which was not built after the change."));
                }
            }
        }
    }
}

/// All objects of the build are that release's, also those that were piped in.
fn give_to_release(build: &mut Build, id: &ObjectRef) {
    let applier = Arc::new(Applier::Helm(id.clone()));
    build.objects.files.iter_mut().for_each(|file| file.applier = Some(Arc::clone(&applier)));
    let objects = &build.objects;
    let is_unbuilt =
        !objects.coverage.failures.is_empty() || (!objects.installs.is_empty() && objects.rendered.is_empty());
    let gap = is_unbuilt.then(|| Gap::total("its manifests were not built")).or(build.gap.clone());
    build.units = [Unit { applier, parent: Parent::Entry(String::new()), gap }].into();
}
