//! Mistakes in a GitRepository's `sparseCheckout`.

use super::sources::Sources;
use super::subject::Subject;
use super::tree::{State, Tree};
use crate::check::build::BuildFinding;
use crate::check::build::kustomize::artifact::join;
use crate::prelude::*;
use crate::rules::stuck::missing_path;

/// One finding for a source, however many Kustomizations it stops.
pub fn find(tree: &Tree, sources: &Sources) -> Vec<BuildFinding> {
    let mut seen = HashSet::new();
    let used = tree.units.iter().filter_map(|unit| unit.source.as_ref()).filter(|id| seen.insert(*id));
    used.filter_map(|id| of_source(id, tree, sources)).collect()
}

fn of_source(id: &ObjectRef, tree: &Tree, sources: &Sources) -> Option<BuildFinding> {
    let (unit, document) = tree.find(id)?;
    let listed = Some(items(&document.content["spec"]["sparseCheckout"])).filter(|listed| !listed.is_empty())?;
    let files = sources.all_files(id, tree)?;
    let is_absent = |name: &&str| {
        let is_there = |path: String| files.is_folder(&path) || files.file(&path).is_some() || files.is_unknown(&path);
        !text::is_placeholder(name) && !join("", name).is_some_and(is_there)
    };
    let absent = text::listed(listed.iter().filter_map(|name| name.as_str()).filter(is_absent));
    let stopped =
        tree.units.iter().filter(|it| it.source.as_ref() == Some(id) && matches!(it.state, State::NotCheckedOut));
    let left_out = text::listed(stopped.filter_map(|unit| unit.spec["path"].as_str()));
    let causes = [
        (!absent.is_empty()).then(|| {
            format!(
                "sparseCheckout lists {absent}, which the repository does not have, so Flux cannot fetch this source."
            )
        }),
        (!left_out.is_empty())
            .then(|| format!("sparseCheckout leaves out {left_out}, so Flux applies nothing from there.")),
    ];
    let message = causes.into_iter().flatten().reduce(|first, second| format!("{first} {second}"))?;
    let fix = "List every folder that this source's Kustomizations build, and only folders that exist.";
    let finding = Finding::new(&missing_path::RULE, Severity::Deny, path!["spec", "sparseCheckout"], message, fix);
    Subject::object(tree, unit, document).at_field(finding)
}
