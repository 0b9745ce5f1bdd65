//! Moves the findings on what a chart renders to what the user can edit: a value, a patch or a template.

use crate::check::location::{Place, is_like, template_at};
use crate::check::objects::installs::is_storage_section;
use crate::check::objects::{Objects, Rendering};
use crate::check::source::Source;
use crate::model::Values;
use crate::prelude::*;
use crate::rules::disclosure::HIDDEN;

/// Removes these findings from `findings`, and returns them by the manifest that they move to.
pub fn take(
    objects: &Objects,
    findings: &mut BTreeMap<usize, Vec<Finding>>,
    source: &Source,
) -> HashMap<usize, Vec<Finding>> {
    let rendered: Vec<_> = findings.keys().copied().filter(|index| objects.rendering_of(*index).is_some()).collect();
    let mut moved = HashMap::<_, Vec<_>>::new();
    objects.revisit(&rendered, |index, root| {
        let Some(rendering) = objects.rendering_of(index) else { return };
        let own = findings.remove(&index).unwrap_or_default().into_iter().filter(|finding| is_certain(finding, root));
        for finding in own {
            let field = finding.path.clone();
            let written = root.at(&field).and_then(|node| node.items().first().unwrap_or(node).written());
            let key = field.keys().next_back().unwrap_or_default();
            let text = &objects.file_of(index).text;
            let template = template_at(Path::new(""), text, root.span.start).unwrap_or_default();
            let context = format!("{} {}", template.display(), root.text_at(&["metadata", "name"]));
            let origin = written.and_then(|wanted| origin_of(wanted, key, &context, &rendering.install.install.values));
            let restated = restate(finding, objects.manifests[index].object.kind, root, rendering, origin.as_ref());
            let (document, mut finding) = rendering.install.place_nearest(restated, objects);
            let in_patch = written.and_then(|value| Place::of_setting(source, &rendering.editors, key, value));
            let in_chart = || {
                let template = template_at(rendering.chart.as_ref()?, text, root.span.start)?;
                // A subchart in the repository has defaults of its own.
                let chart = template.ancestors().find(|folder| folder.ends_with("templates"))?.parent()?;
                let files = [template.clone(), chart.join("values.yaml")];
                let setting = written.and_then(|value| Place::of_setting(source, &files, key, value));
                setting.or_else(|| Place::in_template(source, &template, &field))
            };
            if let Some(place) = origin.is_none().then(|| in_patch.or_else(in_chart)).flatten() {
                finding.path = rendering.public.shown_path(&field);
                place.locate(source, &mut finding);
            }
            moved.entry(document).or_default().push(finding);
        }
    });
    moved
}

/// Whether the finding's field is known: it has no placeholder.
pub fn is_certain(finding: &Finding, root: &Node<'_>) -> bool {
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

/// The value that a rendered field most likely came from. `context` has the names of its template and its object.
fn origin_of(wanted: &str, key: &str, context: &str, values: &Values<'_>) -> Option<FieldPath> {
    let mut origins = Vec::new();
    find_value(&values.merged, wanted, &mut FieldPath::default(), &mut origins);
    let has_like_key = |origin: &FieldPath| {
        origin.keys().next_back().is_some_and(|own| is_like(own, key) || (key == "storage" && is_like(own, "size")))
    };
    // A small number may be anything.
    let is_only = origins.len() == 1 && wanted.len() > 1;
    origins.retain(|origin| is_only || has_like_key(origin));
    let context = text::folded(context);
    origins.into_iter().rev().max_by_key(|origin| {
        let is_off = |length| {
            FieldPath(origin.0[..length].to_vec()).find_in(&values.merged).is_some_and(|it| it["enabled"] == false)
        };
        let named = origin.keys().filter(|key| context.contains(&text::folded(key))).count();
        let is_in_claim = origin.keys().any(is_storage_section);
        (
            !(1..origin.0.len()).any(is_off),
            is_in_claim,
            named,
            values.layers.iter().rposition(|layer| layer.has(origin)),
        )
    })
}

/// Rewrites a finding on a rendered object as a finding on the install.
fn restate(
    finding: Finding,
    kind: Kind,
    root: &Node<'_>,
    rendering: &Rendering,
    origin: Option<&FieldPath>,
) -> Finding {
    let what = match rendering.public.shown(root.text_at(&["metadata", "name"])) {
        HIDDEN => format!("a {kind}"),
        name => text::object(kind.name(), "", name),
    };
    Finding {
        message: format!(
            "The chart renders {what}, at {}: {}",
            rendering.public.shown_path(&finding.path),
            finding.message
        ),
        path: path!["spec", "values"].join(origin.cloned().unwrap_or_default()),
        // Its edits are for the rendered object.
        fix: Fix { edits: Vec::new(), is_safe: false, ..finding.fix.clone() },
        ..finding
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
