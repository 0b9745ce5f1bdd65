//! Gives findings their place in the files, and drops those whose field is unknown as it has a placeholder.

use crate::check::build::Tracer;
use crate::check::location;
use crate::check::objects::{Completeness, FileOrigin, Objects};
use crate::prelude::*;
use crate::rules::disclosure::{HIDDEN, PublicText, shows_value};

/// Gives each finding with its manifest, in the order of the files' text.
pub fn locate(
    objects: &Objects,
    mut findings: BTreeMap<usize, Vec<Finding>>,
    tracer: Option<&dyn Tracer>,
) -> Vec<(usize, Finding)> {
    move_onto_releases(objects, &mut findings);
    let mut placed = Vec::new();
    objects.revisit(&findings.keys().copied().collect::<Vec<_>>(), |index, root| {
        let manifest = &objects.manifests[index];
        // In a patch, null removes the field.
        let removes =
            |path: &FieldPath| manifest.completeness == Completeness::Patch && root.at(path).is_some_and(Node::is_null);
        let own = findings.remove(&index).unwrap_or_default();
        for finding in own.into_iter().filter(|finding| is_certain(finding, root) && !removes(&finding.path)) {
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
        if let FileOrigin::Built(object) = &file.origin {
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

fn move_onto_releases(objects: &Objects, findings: &mut BTreeMap<usize, Vec<Finding>>) {
    let rendered: Vec<_> = findings.keys().copied().filter(|index| objects.rendering_of(*index).is_some()).collect();
    let mut moved = HashMap::<_, Vec<_>>::new();
    objects.revisit(&rendered, |index, root| {
        let Some(rendering) = objects.rendering_of(index) else { return };
        let (kind, release) = (objects.manifests[index].object.kind, &objects.manifests[rendering.release].object);
        let own = findings.remove(&index).unwrap_or_default().into_iter().filter(|finding| is_certain(finding, root));
        let restated = own.map(|finding| onto_release(finding, kind, root, release, &rendering.public));
        moved.entry(rendering.release).or_default().extend(restated);
    });
    for (release, mut moved) in moved {
        let own = findings.entry(release).or_default();
        // A rule on the values may have foreseen what the rendered object shows.
        let foresees = |known: &Finding, new: &Finding| {
            (&known.path, known.effect) == (&new.path, new.effect) && known.severity >= new.severity
        };
        moved.retain(|new| !own.iter().any(|known| foresees(known, new)));
        own.extend(moved);
    }
}

fn is_certain(finding: &Finding, root: &Node<'_>) -> bool {
    if matches!(finding.path.0.last(), Some(Step::Key(key)) if is_placeholder(key)) {
        return false;
    }
    // A finding on a whole section is not about any one value in it.
    let is_section = |node: &Node<'_>| {
        node.is_map() && (finding.path.0.len() < 2 || finding.path.0.get(1) == Some(&"values".into()))
    };
    let rests_on_placeholder = |node: &Node<'_>| !is_section(node) && node.any_text(&is_placeholder);
    finding.rule.has(Trait::AboutKey) || !root.at(&finding.path).is_some_and(rests_on_placeholder)
}

/// Restates a finding on a rendered object as one on the release, at the value that the field most likely came from.
fn onto_release(finding: Finding, kind: Kind, root: &Node<'_>, release: &Object, public: &PublicText) -> Finding {
    let first = root.at(&finding.path).map(|node| node.items().first().unwrap_or(node));
    let mut origins = Vec::new();
    if let (Some(wanted), Some(release)) = (first.and_then(Node::written), release.as_a::<Release>()) {
        find_value(&release.spec.values, wanted, &mut path!["spec", "values"], &mut origins);
    }
    let last_key = |path: &FieldPath| path.keys().next_back().map(text::folded);
    let field = last_key(&finding.path).unwrap_or_default();
    let has_like_key =
        |origin: &&FieldPath| last_key(origin).is_some_and(|key| field.contains(&key) || key.contains(&field));
    let origin = origins.iter().find(has_like_key).or(origins.first().filter(|_| origins.len() == 1));
    let what = match public.shown(root.text_at(&["metadata", "name"])) {
        HIDDEN => format!("a {kind}"),
        name => text::object(kind.name(), "", name),
    };
    Finding {
        message: format!("The chart renders {what}, at {}: {}", public.shown_path(&finding.path), finding.message),
        path: origin.cloned().unwrap_or_else(|| path!["spec", "values"]),
        // Its edits are for the rendered object.
        fix: Fix { edits: Vec::new(), is_safe: false, ..finding.fix.clone() },
        ..finding.on(release)
    }
}

fn find_value(value: &Value, wanted: &str, at: &mut FieldPath, found: &mut Vec<FieldPath>) {
    let mut descend = |step: Step, value| {
        at.0.push(step);
        find_value(value, wanted, at, found);
        at.0.pop();
    };
    match value {
        Value::Object(map) => map.iter().for_each(|(key, value)| descend(key.into(), value)),
        Value::Array(items) => items.iter().enumerate().for_each(|(index, value)| descend(index.into(), value)),
        Value::String(text) if text == wanted => found.push(at.clone()),
        Value::Number(number) if number.to_string() == wanted => found.push(at.clone()),
        _ => {}
    }
}
