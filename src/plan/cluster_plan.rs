//! The plan for one cluster: its rows at their lines, the findings that the change adds, and what was not planned.

use super::compare::{Change, Compared, Sides};
use super::row::{Outcome, Row};
use super::side::{Item, Reading, Side, align_namespaces, ambiguous_keys};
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
    /// The entries of all new builds, if those are all.
    pub entries: Option<&'a BTreeSet<String>>,
}

impl Planner<'_> {
    pub fn plan(&self, [old, new]: [Build; 2]) -> anyhow::Result<(Vec<Row>, Report)> {
        let mut releases = Releases::default();
        let mut new = self.runs[1].render(new, &mut releases)?;
        let mut old = self.render_old(old)?;
        align_namespaces(&mut old.objects, &new.objects);
        align_namespaces(&mut new.objects, &old.objects);
        let mut cluster = self.runs[1].before(&mut new.objects, new.is_elsewhere)?;

        let reading = |build, at: usize| Reading {
            build,
            paths: &self.runs[at].options.paths,
            catalogue: &self.config.catalogue,
        };
        let readings = [reading(&old, 0), reading(&new, 1)];
        let ambiguous = ambiguous_keys([&readings[0], &readings[1]]);
        let before = readings[0].side(&ambiguous, cluster.stored().map(|it| &it.store));
        let after = readings[1].side(&ambiguous, None);
        let stores = [self.store(&old, &Before::Unknown), self.store(&new, &cluster)];
        let [old_cx, new_cx] =
            stores.each_ref().map(|store| Context::new(store, &self.config.catalogue, self.version, Stage::File));
        let is_unread = |item: &Item| new.objects.coverage.is_unread(&old.objects.file_of(item.manifest).name);
        let doubts_entry =
            |entry: &str| self.entries.is_none_or(|all| all.contains(entry) && !new.cluster.entries.contains(entry));
        let change = Change::new(Sides {
            before: &before,
            after: &after,
            cluster: cluster.stored(),
            keeping: self.keeping,
            now: crate::clock::now(),
            old_cx: &old_cx,
            new_cx: &new_cx,
            is_unread: &is_unread,
            doubts_entry: &doubts_entry,
        });
        let (Compared { mut rows, remarks }, removed, refused) =
            (change.compare(), change.removed(), change.refused_others());
        let mut notes = unplanned::notes([&before, &after], &new, &releases);
        notes.extend(remarks.iter().map(|(words, names)| format!("{words}: {}.", unplanned::first_few(names))));
        let (old_notes, new_notes) = (&old.objects.coverage.notes, &new.objects.coverage.notes);
        notes.extend(new_notes.iter().filter(|note| !old_notes.contains(note)).cloned());
        self.locate(&mut rows, [&old, &new]);
        refused.into_iter().for_each(|(index, finding)| new.objects.manifests[index].findings.push(finding));

        let unread = old.objects.coverage.failures.iter();
        notes.extend(unread.map(|it| format!("Not read before the change: {}: {}.", it.file, it.cause)));
        let (known, _) = self.runs[0].judge(old, &cluster);
        if let Before::Stored(stored) = &mut cluster {
            stored.remove(removed);
        }
        let mut report = added(self.runs[1].judge(new, &cluster).0, &known, &rows);
        report.notes = notes;
        hide_private(&mut rows, &mut report.notes, [&before, &after]);
        Ok((rows, report))
    }

    /// A chart that the command line names may have no release yet.
    fn render_old(&self, build: Build) -> anyhow::Result<Build> {
        let has_release = build.objects.releases().next().is_some();
        self.runs[0].render_given(build, has_release, &mut Releases::default())
    }

    /// A repository shows which class is the default, but not that a class or a volume is missing.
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

    /// Finds each row's line as that of a finding on its field.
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

/// The findings that the old side does not have, and that no row tells of.
fn added(mut report: Report, known: &Report, rows: &[Row]) -> Report {
    // An object that moves to another namespace keeps its faults.
    let identity = |it: &Finding| {
        let related = Vec::from_iter(it.related.iter().map(|id| (id.kind, &id.name)));
        format!(
            "{:?}",
            (it.rule.id, it.severity, &it.subject.name, Vec::from_iter(it.path.keys()), related, &it.variant)
        )
    };
    let old: HashSet<_> = known.findings.iter().map(identity).collect();
    let told: HashSet<_> = rows.iter().filter(|row| row.outcome != Outcome::Create).map(|row| &row.claim).collect();
    let lines: HashSet<_> = rows.iter().filter_map(|row| row.location.as_ref()).map(|at| (&at.file, at.line)).collect();
    let is_told = |it: &Finding| {
        let is_at_row = it.location.as_ref().is_some_and(|at| lines.contains(&(&at.file, at.line)));
        it.rule.has(Trait::PlannedAsRow)
            && (is_at_row || it.related.iter().chain([&it.subject]).any(|id| told.contains(id)))
    };
    report.findings.retain(|it| !old.contains(&identity(it)) && !is_told(it));
    report.exempted.clear();
    report
}

fn hide_private(rows: &mut [Row], notes: &mut [String], sides: [&Side; 2]) {
    let mut private: Vec<_> = sides.iter().flat_map(|side| &side.private).collect();
    private.sort_by_key(|text| std::cmp::Reverse(text.len()));
    let texts = rows.iter_mut().flat_map(|Row { claim, size, by, message, fix, .. }| {
        [&mut claim.namespace, &mut claim.name, size, message].into_iter().chain(by).chain(fix)
    });
    for text in texts.chain(notes) {
        private.iter().for_each(|secret| *text = text.replace(secret.as_str(), HIDDEN));
    }
}
