//! Notes on what a plan could not look at, so that the user can trust the plan for everything else.

use super::side::{Install, Side};
use crate::check::build::Build;
use crate::check::build::unit::{Gap, OTHER_REPOSITORY, Parent, Unit};
use crate::check::objects::Releases;
use crate::model::{Applier, Custom};
use crate::output::Failure;
use crate::prelude::*;

const MAX_NAMED: usize = 10;

/// `changes_chart` is true if a file of a chart in the repository has changed.
pub fn notes([before, after]: [&Side; 2], releases: &Releases, changes_chart: bool) -> Vec<String> {
    let mut by_reason = BTreeMap::<_, BTreeSet<_>>::new();
    for (own, other, when) in [(after, before, "after"), (before, after, "before")] {
        for (id, Unit { applier, gap, .. }) in &own.units {
            let Some(Gap { reason, is_total, .. }) = gap.as_ref().filter(|gap| !gap.is_chart) else { continue };
            let when = match other.units.get(id).is_some_and(|it| it.gap == *gap) {
                true if !is_total || reason == OTHER_REPOSITORY => continue,
                true => String::new(),
                false => format!("{when} the change "),
            };
            by_reason.entry(format!("{when}{reason}")).or_default().insert(applier.to_string());
        }
    }
    let mut notes = Vec::from_iter(
        by_reason.iter().map(|(reason, names)| format!("Not planned: the {}, as {reason}.", first_few(names))),
    );
    let gap = after.gap.as_ref().filter(|gap| gap.is_total || before.gap.as_ref() != Some(gap));
    notes.extend(gap.map(|gap| format!("Not planned: the objects that the input no longer has, as {}.", gap.reason)));

    let sets: BTreeSet<_> = before.resource_sets.union(&after.resource_sets).cloned().collect();
    notes.extend(
        (!sets.is_empty()).then(|| format!("Not planned: the objects from the templates of the {}.", first_few(&sets))),
    );

    // A release that only the new side has cannot delete anything.
    let is_unplanned = |(name, old): &(&String, &Install)| match after.installs.get(*name) {
        Some(new) => {
            !(old.is_rendered && new.is_rendered)
                && (*old != new || new.has_values_files || (new.is_local && changes_chart))
        }
        None => !old.is_rendered,
    };
    let changed: BTreeSet<_> = before.installs.iter().filter(is_unplanned).map(|(name, _)| name.clone()).collect();
    if !changed.is_empty() {
        let advice = if releases.unpulled.is_empty() { "" } else { " Add --pull to fetch their charts." };
        notes.push(format!(
            "Not planned: the PVCs of these releases, which may have changed and were not rendered: {}.{advice}",
            first_few(&changed)
        ));
    }
    notes
}

/// The units from other repositories. A change in this repository seldom affects them, so they do not make the plan
/// partial.
pub fn of_other_repositories([before, after]: [&Side; 2]) -> Option<String> {
    let is_other = |unit: &Unit| unit.gap.as_ref().is_some_and(|gap| gap.reason == OTHER_REPOSITORY);
    let both = after.units.iter().filter(|(id, new)| is_other(new) && before.units.get(id).is_some_and(is_other));
    let names: BTreeSet<_> = both.map(|(_, unit)| unit.applier.to_string()).collect();
    (!names.is_empty()).then(|| format!("Not planned: the {}, as {OTHER_REPOSITORY}.", first_few(&names)))
}

/// A failure if the entry of the build does not build on either side. No finding is new then, and nothing was planned.
pub fn unbuilt_entry([before, after]: [&Side; 2], build: &Build) -> Option<Failure> {
    let gap_of = |side: &'_ Side| {
        let is_entry = |it: &&Unit| matches!((&it.parent, &*it.applier), (Parent::Entry(_), Applier::Kustomization(_)));
        let gaps = side.units.values().filter(is_entry).filter_map(|it| it.gap.as_ref()).chain(&side.gap);
        gaps.filter(|gap| gap.is_total).map(|gap| gap.reason.clone()).min()
    };
    let cause = gap_of(before).and(gap_of(after)).filter(|_| build.objects.coverage.failures.is_empty())?;
    let file = build.cluster.entries.first().map_or("the input".into(), String::clone);
    Some(Failure { file, position: None, cause: format!("nothing was planned, as {cause}") })
}

/// For plain files that a tool would build first.
pub fn unfollowed(build: &Build) -> Option<String> {
    let objects = &build.objects;
    let written = (0..objects.manifests.len()).filter(|index| objects.file_of(*index).is_written());
    let flag = |object: &Object| match object.as_a::<Custom>() {
        Some(custom) => custom.is_application().then_some("--argocd"),
        None => (object.kind == Kind::Kustomization).then_some("--flux"),
    };
    let flag = written.filter(|_| build.evidence.is_none()).find_map(|index| flag(&objects.manifests[index].object));
    let flag = flag.or(build.has_kustomizations.then_some("-k"))?;
    Some(format!(
        "The files were compared as they are written, without patches, variables or pruning settings. {flag} builds them."
    ))
}

pub fn first_few(names: &BTreeSet<String>) -> String {
    let shown = Vec::from_iter(names.iter().take(MAX_NAMED).map(String::as_str)).join(", ");
    if names.len() > MAX_NAMED { format!("{shown} and {} more", names.len() - MAX_NAMED) } else { shown }
}
