//! The plan for one cluster: its rows with their lines, the findings that the change adds, and what was not planned.

use super::compare::{Change, Compared, Sides};
use super::row::{Outcome, Row};
use super::side::{Item, Reading, Shared, align_namespaces};
use super::unplanned;
use crate::check::build::Build;
use crate::check::judge::{self, Before};
use crate::check::objects::Releases;
use crate::check::report;
use crate::check::run::Run;
use crate::cluster::keeping::Keeping;
use crate::model::Version;
use crate::output::Report;
use crate::prelude::*;
use crate::rules::change::claim_change_refused;
use crate::rules::disclosure::HIDDEN;
use crate::rules::{Context, Stage};

pub struct Planner<'a> {
    /// Before and after.
    pub runs: [&'a Run<'a>; 2],
    pub config: &'a Config,
    pub version: Version,
    pub keeping: Option<&'a Keeping>,
    /// The entries of all new builds. `None` if there may be more.
    pub entries: Option<&'a BTreeSet<String>>,
    pub changes_chart: bool,
}

pub struct ClusterPlan {
    pub rows: Vec<Row>,
    pub report: Report,
    /// Whether something that the change may affect was not built.
    pub is_partial: bool,
}

/// What comparing the sides gives besides the plan.
struct Aftermath {
    removed: HashSet<ObjectRef>,
    /// The refused updates of StorageClasses and PVs, each with its manifest on the new side.
    refused: Vec<(usize, Finding)>,
    private: BTreeSet<String>,
}

impl Planner<'_> {
    pub fn plan(&self, [old, new]: [Build; 2]) -> anyhow::Result<ClusterPlan> {
        let mut releases = Releases::default();
        let mut new = self.runs[1].render(new, &mut releases)?;
        let mut old = self.render_old(old)?;
        align_namespaces(&mut old.objects, &new.objects);
        align_namespaces(&mut new.objects, &old.objects);
        let mut cluster = self.runs[1].before(&mut new.objects, new.is_elsewhere)?;

        let (ClusterPlan { mut rows, report, is_partial }, Aftermath { removed, refused, private }) =
            self.compare([&old, &new], &cluster, &releases);
        self.locate(&mut rows, [&old, &new]);
        refused.into_iter().for_each(|(index, finding)| new.objects.manifests[index].findings.push(finding));

        let mut judge = |at: usize, build, removed| {
            if let Before::Stored(stored) = &mut cluster {
                stored.remove(removed);
            }
            self.runs[at].judge(build, &cluster).0
        };
        let mut found = judge(1, new, removed);
        found.findings.retain(not_told_by(&rows));
        if !found.findings.is_empty() {
            found.findings.retain(not_in(&judge(0, old, HashSet::new())));
        }
        let mut report =
            Report { findings: found.findings, failures: [report.failures, found.failures].concat(), ..report };
        hide(&private, &mut rows, &mut report.notes);
        Ok(ClusterPlan { rows, report, is_partial })
    }

    fn compare(&self, [old, new]: [&Build; 2], cluster: &Before, releases: &Releases) -> (ClusterPlan, Aftermath) {
        let (catalogue, stored) = (&self.config.catalogue, cluster.stored());
        let reading = |build, at: usize| {
            let (paths, stored) = (&self.runs[at].options.paths, stored.map(|it| &it.store));
            Reading { build, paths, catalogue, stored, is_before: at == 0 }
        };
        let readings = [reading(old, 0), reading(new, 1)];
        let shared = Shared::of(readings.each_ref(), stored.is_some());
        let [before, after] = readings.map(|reading| reading.side(&shared));
        let stores = [self.store(old, &Before::Unknown), self.store(new, cluster)];
        let [old_cx, new_cx] = stores.each_ref().map(|store| Context::new(store, catalogue, self.version, Stage::File));
        let is_unread = |item: &Item| new.objects.coverage.is_unread(&old.objects.file_of(item.manifest).name);
        let doubts_entry =
            |entry: &str| self.entries.is_none_or(|all| all.contains(entry) && !new.cluster.entries.contains(entry));
        let change = Change::new(Sides {
            before: &before,
            after: &after,
            cluster: stored,
            keeping: self.keeping,
            now: crate::clock::now(),
            old_cx: &old_cx,
            new_cx: &new_cx,
            is_unread: &is_unread,
            doubts_entry: &doubts_entry,
        });
        let Compared { rows, remarks, doubts } = change.compare();

        let (was, is) = (&old.objects.coverage, &new.objects.coverage);
        let mut notes = unplanned::notes([&before, &after], releases, self.changes_chart);
        let unread = was.failures.iter().map(|it| format!("Not read before the change: {}: {}", it.file, it.cause));
        let listed = |(words, names)| format!("{words}: {}.", unplanned::first_few(&names));
        notes.extend(unread.chain(doubts.into_iter().map(listed)));
        let is_partial = !notes.is_empty();
        notes.extend(remarks.into_iter().map(listed).chain(unplanned::of_other_repositories([&before, &after])));
        notes.extend(
            is.notes.iter().filter(|note| !was.notes.contains(note)).cloned().chain(unplanned::unfollowed(new)),
        );
        let failures = Vec::from_iter(unplanned::unbuilt_entry([&before, &after], new));
        let removed = if stored.is_some() { change.removed() } else { HashSet::new() };
        let aftermath =
            Aftermath { removed, refused: change.refused_others(), private: &before.private | &after.private };
        (ClusterPlan { rows, report: Report { notes, failures, ..Report::default() }, is_partial }, aftermath)
    }

    /// A chart that the command line names may have no release yet.
    fn render_old(&self, build: Build) -> anyhow::Result<Build> {
        let has_release = build.objects.releases().next().is_some();
        self.runs[0].render_given(build, has_release, &mut Releases::default())
    }

    /// A repository shows which class is the default, but not that a class or a PV is missing.
    fn store(&self, build: &Build, cluster: &Before) -> Store {
        let is_repository =
            matches!(cluster, Before::Unknown) && build.evidence.as_ref().is_some_and(|it| !it.is_partial);
        let mut store = judge::store_of(
            &build.objects,
            if is_repository { &Before::Nothing } else { cluster },
            &self.config.catalogue,
        );
        Kind::ALL.iter().filter(|_| is_repository).for_each(|kind| store.set_complete(*kind, false));
        store
    }

    /// Finds the line of each row, by locating a placeholder finding on the row's field.
    fn locate(&self, rows: &mut [Row], builds: [&Build; 2]) {
        for (at, build) in builds.into_iter().enumerate() {
            let mut marks = BTreeMap::<_, Vec<_>>::new();
            for (index, spot) in rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.spot.as_ref()?))) {
                if spot.is_before == (at == 0) {
                    let mark = Finding::new(&claim_change_refused::RULE, Severity::Deny, spot.field.clone(), "", "");
                    marks.entry(spot.manifest).or_default().push(Finding { variant: index.to_string(), ..mark });
                }
            }
            for (_, mark) in
                report::locate(&build.objects, marks, build.tracer.as_deref(), &self.runs[at].options.source)
            {
                let row = mark.variant.parse().ok().and_then(|index: usize| rows.get_mut(index));
                row.into_iter().for_each(|row| row.location = mark.location.as_deref().cloned());
            }
        }
    }
}

/// An object that moves to another namespace keeps its faults.
fn not_in(known: &Report) -> impl Fn(&Finding) -> bool + use<> {
    let identity = |it: &Finding| {
        let (keys, related) =
            (Vec::from_iter(it.path.keys()), Vec::from_iter(it.related.iter().map(|id| (id.kind, &id.name))));
        format!("{:?}", (it.rule.id, it.severity, &it.subject.name, keys, related, &it.variant))
    };
    let old: HashSet<_> = known.findings.iter().map(identity).collect();
    move |finding| !old.contains(&identity(finding))
}

fn not_told_by(rows: &[Row]) -> impl Fn(&Finding) -> bool {
    let told: HashSet<_> = rows.iter().filter(|row| row.outcome != Outcome::Create).map(|row| &row.claim).collect();
    let lines: HashSet<_> =
        rows.iter().filter_map(|row| row.location.as_ref()).map(|at| (&*at.file, at.line)).collect();
    move |it| {
        let is_at_row = it.location.as_ref().is_some_and(|at| lines.contains(&(&*at.file, at.line)));
        !(it.rule.has(Trait::PlannedAsRow)
            && (is_at_row || it.related.iter().chain([&it.subject]).any(|id| told.contains(id))))
    }
}

fn hide(private: &BTreeSet<String>, rows: &mut [Row], notes: &mut [String]) {
    let mut private = Vec::from_iter(private);
    private.sort_by_key(|text| std::cmp::Reverse(text.len()));
    let texts = rows.iter_mut().flat_map(|Row { claim, size, by, message, fix, .. }| {
        [&mut claim.namespace, &mut claim.name, size, message].into_iter().chain(by).chain(fix)
    });
    for text in texts.chain(notes) {
        private.iter().for_each(|secret| *text = text.replace(secret.as_str(), HIDDEN));
    }
}
