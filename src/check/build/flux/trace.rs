//! From a field of a built object back to the line to edit: in the resource, a patch or a variable.

use super::document::Document;
use super::tree::{Tree, Unit};
use crate::check::location;
use crate::check::source::Source;
use crate::prelude::*;
use crate::rules::disclosure;
use crate::yaml::FieldSpan;

/// Variables and patches can come from a parent's parent.
const MAX_HOPS: usize = 8;

pub struct Place {
    pub file: PathBuf,
    pub text: String,
    pub span: FieldSpan,
}

impl Place {
    /// A field of a file that has one document, or else its start.
    pub fn of_field(source: &Source, file: &Path, field: &FieldPath) -> Self {
        let text = source.text(file).unwrap_or_default();
        let span = yaml::single(&text).ok().flatten().map(|root| root.span_of(field)).unwrap_or_default();
        Self { file: file.to_owned(), text, span }
    }

    /// The first line that passes the test, which is given its number and its text without indent.
    pub fn of_line(source: &Source, file: &Path, is_wanted: impl Fn(usize, &str) -> bool) -> Option<Self> {
        let (text, mut end) = (source.text(file).ok()?, 0);
        let span = text.split_inclusive('\n').zip(1..).find_map(|(line, number)| {
            end += line.len();
            let content = line.trim_start_matches([' ', '-']);
            let key_length = content.find([':', '=']).unwrap_or(0);
            (!content.starts_with('#') && is_wanted(number, content))
                .then(|| FieldSpan::of_key(end - content.len(), key_length))
        })?;
        Some(Self { file: file.to_owned(), text, span })
    }

    /// Gives a finding that has its subject this location.
    pub fn locate(self, source: &Source, finding: &mut Finding) {
        let (path, kind) = (&finding.path, finding.subject.kind);
        let shows_value = *path == path!["kind"] || disclosure::shows_value(finding.rule, path, kind);
        finding.location =
            location::of(&source.shown(&self.file), &mut Cursor::new(&self.text), self.span, shows_value);
    }

    /// The same line, with none of its text in the excerpt.
    pub fn without_text(self) -> Self {
        let before = self.text.get(..self.span.key.start).unwrap_or_default();
        let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let start = before.len() - line.trim_start_matches([' ', '\t', '-']).len();
        Self { span: FieldSpan::of_key(start, 0), ..self }
    }
}

pub fn field(tree: &Tree, unit: &Unit, document: &Document, path: &FieldPath) -> Option<Place> {
    follow(tree, unit, document, path, MAX_HOPS)
}

/// Where some text of the object is written, such as a variable.
pub fn words(tree: &Tree, unit: &Unit, document: &Document, words: &str) -> Option<Place> {
    let own = in_origin(tree, document, &path![]).map(|(place, _)| place);
    let start = own.as_ref().map_or(0, |own| Cursor::new(&own.text).advance_to(own.span.key.start).line);
    let in_own = document
        .origin
        .as_ref()
        .and_then(|file| Place::of_line(&tree.source, file, |number, line| number >= start && line.contains(words)));
    in_own
        .or_else(|| {
            editors(tree, unit)
                .into_iter()
                .find_map(|file| Place::of_line(&tree.source, file, |_, line| line.contains(words)))
        })
        .or(own)
}

fn follow(tree: &Tree, unit: &Unit, document: &Document, path: &FieldPath, hops: usize) -> Option<Place> {
    let built = yaml::single(&document.built).ok().flatten();
    if let Some(place) = built.as_ref().and_then(|root| in_generator_file(tree, unit, root, path)) {
        return Some(place);
    }
    let node = built.as_ref().and_then(|root| root.at(path));
    let value = node.and_then(first_scalar);
    let variable = value.and_then(sole_variable).and_then(|name| unit.variables.get(name));
    if let Some(variable) = variable.filter(|it| hops > 0 && it.value.as_ref().is_some_and(|value| !value.is_empty()))
        && let Some((unit, document)) = tree.find(&variable.defined_in)
    {
        return follow(tree, unit, document, &variable.field, hops - 1);
    }
    let own = in_origin(tree, document, path);
    let is_own = own.as_ref().is_some_and(|(_, written)| written.as_ref().is_some_and(|it| it.as_deref() == value));
    if is_own || node.is_none() {
        return own.map(|(place, _)| place);
    }
    let key = path.keys().next_back().unwrap_or_default();
    let sets_it = |_, line: &str| match value {
        Some(value) => {
            has_word(line, value) && (line.contains(key) || line.contains("value:") || line.contains("targetNamespace"))
        }
        None => has_word(line, key),
    };
    let mut places: Vec<_> =
        editors(tree, unit).into_iter().filter_map(|file| Place::of_line(&tree.source, file, sets_it)).collect();
    places.sort_by_key(|place| !place.text.contains(&document.name));
    places.into_iter().next().or(own.map(|(place, _)| place))
}

/// A field inside a file that a generator has put into a ConfigMap, such as a chart's values.
fn in_generator_file(tree: &Tree, unit: &Unit, built: &Node<'_>, path: &FieldPath) -> Option<Place> {
    let (entry, inside) = path.0.split_at_checked(2).filter(|_| path.starts_with("data"))?;
    let content = built.at(&FieldPath(entry.to_vec()))?.written().filter(|_| !inside.is_empty())?;
    let has_it = |file: &&PathBuf| tree.source.text(file).is_ok_and(|text| text.trim() == content.trim());
    Some(Place::of_field(&tree.source, unit.build()?.inputs.editors.iter().find(has_it)?, &FieldPath(inside.to_vec())))
}

/// The files that can change the unit's objects, those with the last word first.
fn editors<'t>(tree: &'t Tree, unit: &'t Unit) -> Vec<&'t Path> {
    let lineage = std::iter::successors(Some(unit), |unit| {
        tree.find(&unit.id).map(|(parent, _)| parent).filter(|it| it.id != unit.id)
    });
    let of_unit = |unit: &'t Unit| {
        let definition = tree.find(&unit.id).and_then(|(_, document)| document.origin.as_ref());
        definition.into_iter().chain(unit.build().into_iter().flat_map(|build| build.inputs.editors.iter().rev()))
    };
    lineage.take(MAX_HOPS).flat_map(of_unit).map(PathBuf::as_path).collect()
}

/// The field in the object's own file, or the nearest one above it. With it, if it is there, its first value.
fn in_origin(tree: &Tree, document: &Document, path: &FieldPath) -> Option<(Place, Option<Option<String>>)> {
    let file = document.origin.as_ref()?;
    let (text, built) = (tree.source.text(file).ok()?, yaml::single(&document.built).ok().flatten()?);
    let (name, mut best) = (built.text_at(&["metadata", "name"]), None::<((bool, usize, bool), _, _)>);
    // What parsed before an error is enough to point at.
    let _ = yaml::documents(&text, |written| {
        let [own_name, namespace] = ["name", "namespace"].map(|key| written.node.text_at(&["metadata", key]));
        // A prefix or suffix may have been added to the name, and the namespace replaced.
        let rank = (name.contains(own_name), own_name.len(), namespace == document.namespace);
        if written.kind == document.kind && best.as_ref().is_none_or(|(known, ..)| rank > *known) {
            let value = written.node.at(path).map(|node| first_scalar(node).map(String::from));
            best = Some((rank, written.node.span_of(path), value));
        }
    });
    let (span, value) = best.map(|(_, span, value)| (span, value)).unwrap_or_default();
    Some((Place { file: file.clone(), text, span }, value))
}

/// Itself, the first of a list, or the name in a reference.
fn first_scalar<'n>(node: &'n Node<'_>) -> Option<&'n str> {
    node.items().first().or(node.get(&["name"])).unwrap_or(node).written()
}

fn sole_variable(value: &str) -> Option<&str> {
    let inside = value.strip_prefix("${")?.strip_suffix('}').filter(|_| text::is_placeholder(value))?;
    inside.split(|c: char| !c.is_alphanumeric() && c != '_').next()
}

fn has_word(line: &str, word: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    line.match_indices(word).any(|(at, _)| {
        let (before, rest) = line.split_at(at);
        !before.ends_with(is_part) && !rest.get(word.len()..).is_some_and(|after| after.starts_with(is_part))
    })
}
