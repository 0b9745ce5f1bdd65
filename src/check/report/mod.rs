//! The last stage: reports every finding at the line to edit, and everything that was not checked.

mod clusters;
mod locate;
mod rendered;

pub use self::clusters::of_clusters;
pub use self::locate::locate;
use super::build::Tracer;
use super::fix::Plan;
use super::judge::{Before, Verdict};
use super::source::Source;
use crate::output::Report;
use crate::prelude::*;

/// Also gives the edits that `--fix` would make. `unbuilt` are the notes of the build.
pub fn of(
    verdict: Verdict,
    before: &Before,
    tracer: Option<&dyn Tracer>,
    unbuilt: Vec<String>,
    source: &Source,
) -> (Report, Plan) {
    let Verdict { mut objects, mut findings, of_build, unchecked } = verdict;
    let exempted = locate::locate(&objects, take_exempted(&mut findings), tracer, source);
    let located = locate::locate(&objects, findings, tracer, source);
    let plan = Plan::new(&objects, before, &located);

    // If the build has a finding on a field, the rules' findings on that field are only consequences.
    let field = |it: &Finding| (it.subject_kind().to_owned(), it.subject.name.clone(), it.path.clone());
    let explained: HashSet<_> = of_build.iter().filter(|it| it.exemption.is_none()).map(field).collect();
    let located = located.into_iter().filter(|(_, it)| explained.is_empty() || !explained.contains(&field(it)));
    let all = located.chain(exempted).map(|(_, finding)| finding).chain(of_build);
    let (findings, exempted) = all.partition(|finding| finding.exemption.is_none());

    let coverage = std::mem::take(&mut objects.coverage);
    // Freeing a large input takes longer than printing its report.
    rayon::spawn(move || drop(objects));
    let skipped = coverage.skipped_note();
    let mut seen = HashSet::new();
    let notes = coverage.notes.into_iter().chain(skipped).chain(unchecked).chain(unbuilt);
    let notes = notes.filter(|note| seen.insert(note.clone())).collect();
    (
        Report {
            findings,
            exempted,
            notes,
            failures: coverage.failures,
            files: coverage.files,
            objects: coverage.objects,
        },
        plan,
    )
}

fn take_exempted(findings: &mut BTreeMap<usize, Vec<Finding>>) -> BTreeMap<usize, Vec<Finding>> {
    let mut exempted = BTreeMap::<_, Vec<_>>::new();
    findings.retain(|index, own| {
        for finding in own.extract_if(.., |finding| finding.exemption.is_some()) {
            exempted.entry(*index).or_default().push(finding);
        }
        !own.is_empty()
    });
    exempted
}
