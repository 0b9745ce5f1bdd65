//! `storage-gate plan`: what a change does to each PVC. It builds both sides as `check` does, and compares them.

mod cluster_plan;
mod compare;
mod earlier;
mod output;
mod pairs;
mod row;
mod side;
mod unplanned;

use self::cluster_plan::{ClusterPlan, Planner};
use self::earlier::Earlier;
pub use self::earlier::Since;
pub use self::output::Format;
use self::pairs::Pairs;
use self::row::{Outcome, Row, Verdict};
use crate::check::build::external::Runs;
use crate::check::run::Run;
use crate::check::target::Target;
use crate::check::{Mode, Options, report};
use crate::cluster::ReadError;
use crate::cluster::keeping::Keeping;
use crate::output::Report;
use crate::prelude::*;

pub struct Plan {
    /// The worst first.
    rows: Vec<Row>,
    /// The findings that the change adds, what could not be read, and the notes.
    report: Report,
    /// Whether something that the change may affect was not built.
    is_partial: bool,
    /// What the change is compared with.
    earlier: String,
    takes_trailers: bool,
    is_strict: bool,
}

/// `accepted` has names of PVCs, as `NAMESPACE/NAME`.
pub fn run(
    since: &Since,
    mut options: Options,
    accepted: &[String],
    is_strict: bool,
    config: &Config,
) -> anyhow::Result<Plan> {
    let target = Target::of(&options)?;
    let earlier = Earlier::of(since, &mut options, &target)?;
    let mut notes = [target.notes.clone(), earlier.notes.clone()].concat();
    let keeping =
        match target.live.as_ref().map(|live| live.read(async |reader| Ok(Keeping::read(reader).await))).transpose()? {
            Some(Err(ReadError::Forbidden(_))) => {
                notes.push(
                    "Not read: whether keepDeleted is on, as you do not have permission to list webhook \
                    configurations."
                        .into(),
                );
                None
            }
            read => read.transpose()?.flatten(),
        };
    let shared = Runs::shared();
    let [before, after] =
        [&earlier.options, &options].map(|options| Run::new(options, config, &target, shared.clone()));
    let plan = |is_focused| {
        let Pairs { all, failures, notes, entries } = Pairs::build([&before, &after], &earlier, config, is_focused)?;
        let (runs, version, keeping, entries) = ([&before, &after], target.version, keeping.as_ref(), entries.as_ref());
        let planner = Planner { runs, config, version, keeping, entries, changes_chart: earlier.changes_chart };
        let (mut rows, mut reports, mut is_partial, has_several) =
            (Vec::new(), Vec::new(), !notes.is_empty(), all.len() > 1);
        for pair in all {
            let cluster = has_several.then(|| pair[1].cluster.to_string());
            let own = planner.plan(pair)?;
            rows.extend(own.rows.into_iter().map(|row| Row { clusters: Vec::from_iter(cluster.clone()), ..row }));
            reports.push(own.report);
            is_partial |= own.is_partial;
        }
        let report = report::of_clusters(reports, Report { failures, notes, ..Report::default() }, &options.exclude);
        anyhow::Ok(ClusterPlan { rows, is_partial: is_partial || !report.failures.is_empty(), report })
    };
    let is_focused = earlier.options.mode == Mode::Flux && !options.whole_cluster;
    let ClusterPlan { mut rows, mut report, is_partial } = match plan(is_focused)? {
        planned if is_focused && needs_whole_build(&planned) => plan(false)?,
        planned => planned,
    };
    notes.extend(accept(&mut rows, accepted, &earlier.accepted));
    report.notes.splice(..0, notes);
    let takes_trailers = matches!(since, Since::Base(_));
    Ok(Plan { rows: merged(rows), report, is_partial, earlier: earlier.name, takes_trailers, is_strict })
}

/// An object that a finding reports as missing may be in a Kustomization that was not built, unless it is a PVC that
/// the change deletes.
fn needs_whole_build(ClusterPlan { rows, report, .. }: &ClusterPlan) -> bool {
    let deleted: HashSet<_> = rows.iter().filter(|row| row.outcome == Outcome::Delete).map(|row| &row.claim).collect();
    let is_certain = |it: &Finding| {
        it.rule.has(Trait::AppliesToFragment) || it.related.first().is_some_and(|id| deleted.contains(id))
    };
    !report.findings.iter().all(is_certain)
}

/// Returns a note for each `--accept` that matches nothing. A trailer gets no note, because it may be for another
/// cluster, or for a row that a later commit removed.
fn accept(rows: &mut [Row], by_flag: &[String], by_trailer: &[String]) -> Vec<String> {
    let (all, mut used) = (HashSet::<_>::from_iter(by_flag.iter().chain(by_trailer)), HashSet::new());
    for row in rows.iter_mut().filter(|row| row.verdict < Verdict::Accepted) {
        let name = row.name();
        let in_any =
            |it: &&&String| row.claim.namespace.is_empty() && it.split_once('/').is_some_and(|(_, own)| own == name);
        if let Some(accepted) = all.get(&name).or_else(|| all.iter().find(in_any)) {
            row.verdict = Verdict::Accepted;
            used.insert(*accepted);
        }
    }
    by_flag
        .iter()
        .filter(|name| !used.contains(name))
        .map(|name| format!("--accept {name} matches no row that needs it."))
        .collect()
}

/// The worst first, and each row once for all clusters that have it.
fn merged(mut rows: Vec<Row>) -> Vec<Row> {
    let key = |row: &Row| (row.verdict, row.outcome, row.fix.clone(), row.claim.clone(), row.message.clone());
    rows.sort_by_cached_key(key);
    rows.dedup_by(|next, kept| {
        let is_same = key(next) == key(kept) && next.location == kept.location;
        if is_same {
            kept.clusters.append(&mut next.clusters);
        }
        is_same
    });
    rows
}

impl Plan {
    fn fails(&self, row: &Row) -> bool {
        row.verdict == Verdict::Fails || (self.is_strict && row.verdict == Verdict::Warns)
    }

    pub fn exit_code(&self) -> u8 {
        let fails = self.rows.iter().any(|row| self.fails(row)) || (self.is_strict && !self.report.findings.is_empty());
        self.report.exit_code().max(fails.into())
    }
}
