//! Locates findings in the files. Drops a finding if its field is unknown because it has a placeholder.

use super::rendered::{self, is_certain};
use crate::check::build::Tracer;
use crate::check::location;
use crate::check::objects::{Completeness, FileOrigin, Objects};
use crate::check::source::Source;
use crate::prelude::*;
use crate::rules::disclosure::shows_value;

/// Gives each finding with its manifest, in the order of the files' text.
pub fn locate(
    objects: &Objects,
    mut findings: BTreeMap<usize, Vec<Finding>>,
    tracer: Option<&dyn Tracer>,
    source: &Source,
) -> Vec<(usize, Finding)> {
    let mut moved = rendered::take(objects, &mut findings, source);
    let mut placed = Vec::new();
    let manifests = BTreeSet::from_iter(findings.keys().chain(moved.keys()).copied());
    objects.revisit(&Vec::from_iter(manifests), |index, root| {
        let manifest = &objects.manifests[index];
        // In a patch, null removes the field.
        let removes =
            |path: &FieldPath| manifest.completeness == Completeness::Patch && root.at(path).is_some_and(Node::is_null);
        let mut own = findings.remove(&index).unwrap_or_default();
        own.retain(|finding| is_certain(finding, root) && !removes(&finding.path));
        // A rule on the values may already have reported what the rendered object shows.
        let foresees = |known: &Finding, new: &Finding| {
            (&known.path, known.effect) == (&new.path, new.effect) && known.severity >= new.severity
        };
        let mut moved = moved.remove(&index).unwrap_or_default();
        moved.retain(|new| !own.iter().any(|known| foresees(known, new)));
        for finding in own.into_iter().chain(moved) {
            placed.push((
                manifest.file,
                root.span_through_text(&finding.path, &objects.file_of(index).text),
                index,
                finding,
            ));
        }
    });
    placed.sort_by_key(|(file, span, ..)| (*file, span.key.start));
    let mut reading = None;
    let locate = |(number, span, index, mut finding): (usize, _, usize, Finding)| {
        let file = &objects.files[number];
        if finding.location.is_some() {
            return Some((index, finding));
        } else if let FileOrigin::Built(object) = &file.origin {
            return Some((index, tracer?.trace(object, finding)?));
        }
        reading.take_if(|(known, _)| *known != number);
        let (_, cursor) = reading.get_or_insert_with(|| (number, Cursor::new(&file.text)));
        let shows_value = shows_value(finding.rule, &finding.path, objects.manifests[index].object.kind);
        finding.location = location::of(&file.name, cursor, span, shows_value);
        Some((index, finding))
    };
    placed.into_iter().filter_map(locate).collect()
}
