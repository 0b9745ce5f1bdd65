//! One report for all clusters of a repository. A base is built many times, but has only one line to edit.

use std::cmp::Reverse;

use crate::check::source::Exclude;
use crate::output::Report;
use crate::prelude::*;

/// `of_repository` has the failures, the notes and the count of files that belong to no single cluster.
pub fn of_clusters(clusters: Vec<Report>, of_repository: Report, exclude: &[Exclude]) -> Report {
    let mut whole = Report { files: of_repository.files, ..Report::default() };
    for report in clusters.into_iter().chain([of_repository]) {
        whole.findings.extend(report.findings);
        whole.exempted.extend(report.exempted);
        whole.failures.extend(report.failures);
        whole.notes.extend(report.notes);
        whole.objects += report.objects;
    }
    let line = |it: &Finding| it.location.as_ref().map(|at| (at.file.clone(), at.line));
    whole.findings.sort_by_cached_key(|it| (line(it), Reverse(it.severity)));
    let (mut lines, mut notes) = (HashSet::new(), HashSet::new());
    merge_same_place(&mut whole.findings);
    // An excluded file is still built, as the others may need it.
    let is_excluded = |it: &mut Finding| {
        it.location.as_ref().is_some_and(|at| exclude.iter().any(|glob| glob.covers(Path::new(&at.file))))
    };
    whole.exempted.retain_mut(|it| !is_excluded(it) && lines.insert((line(it), it.rule.id)));
    let excluded = whole.findings.extract_if(.., is_excluded).count();
    whole
        .notes
        .extend((excluded > 0).then(|| format!("Left out by --exclude: {}.", text::counted(excluded, "finding"))));
    merge_same_cause(&mut whole.findings);
    whole.notes.retain(|note| notes.insert(note.clone()));
    whole
}

/// If a rule has several findings at one place, only the first stays, and it names the other objects.
fn merge_same_place(findings: &mut Vec<Finding>) {
    let place = |it: &Finding| it.location.as_ref().map(|at| (at.file.clone(), at.line, at.column, it.rule.id));
    let mut names = HashMap::<_, Vec<_>>::new();
    findings.retain(|it| {
        place(it).is_none_or(|place| {
            let names = names.entry(place).or_default();
            names.push(it.subject.name.clone());
            names.len() == 1
        })
    });
    for finding in findings {
        let all = place(finding).and_then(|place| names.get(&place)).into_iter().flatten();
        let others = text::listed(all.filter(|name| **name != finding.subject.name).map(String::as_str));
        if !others.is_empty() {
            finding.message += &format!(" The rule also reports {others} at this line.");
        }
    }
}

/// A source, dependency or namespace that is missing is one finding, however many objects name it.
fn merge_same_cause(findings: &mut Vec<Finding>) {
    let missing = |it: &Finding| it.related.first().filter(|_| it.rule.has(Trait::NamesMissingObject)).cloned();
    let mut stopped = HashMap::<_, Vec<_>>::new();
    findings.retain(|it| {
        missing(it).is_none_or(|missing| {
            let names = stopped.entry(missing).or_default();
            names.push(format!("{}/{}", it.subject.namespace, it.subject.name));
            names.len() == 1
        })
    });
    for finding in findings {
        if let Some([_, others @ ..]) = missing(finding).and_then(|it| stopped.get(&it)).map(Vec::as_slice)
            && !others.is_empty()
        {
            finding.message += &format!(" It also stops {}.", text::listed(others.iter().map(String::as_str)));
        }
    }
}
