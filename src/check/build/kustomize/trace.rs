//! From a field of a built object back to the line to edit: in the resource, a patch or a generator's file.

use super::patches::Wanted;
use crate::check::location::{Place, has_word, value_at};
use crate::check::source::Source;
use crate::prelude::*;

/// A built object, and the files that it was made of.
pub struct Written<'a> {
    pub source: &'a Source,
    pub built: &'a str,
    pub origin: Option<&'a Path>,
    /// The files that can change the object, in order of precedence.
    pub editors: Vec<&'a Path>,
}

impl Written<'_> {
    pub fn field(&self, path: &FieldPath) -> Option<Place> {
        let built = yaml::single(self.built).ok().flatten()?;
        if let Some(place) = self.in_generator_file(&built, path) {
            return Some(place);
        }
        let (own, value) = (self.in_origin(path), value_at(&built, path));
        let (value, is_there) = (value.as_deref(), value.is_some() || built.at(path).is_some());
        let [kind, name] = [&["kind"][..], &["metadata", "name"]].map(|keys| built.text_at(keys));
        let wanted = Wanted { kind, name, path, value };
        let in_patch = || {
            self.editors
                .iter()
                .find_map(|file| self.in_patch(file, &built, path, value).or_else(|| wanted.in_file(self.source, file)))
        };
        match own.as_ref().and_then(|(_, written)| written.as_ref()) {
            Some(_) if !is_there => return in_patch().or(own.map(|(place, _)| place)),
            Some(written) if written.as_deref() != value => {}
            None if is_there => {}
            // A patch may have added to a list.
            _ => {
                let added = built.at(path).and_then(|list| list.items().get(1..)?.last()?.written());
                let in_patch = |value| {
                    self.editors
                        .iter()
                        .find_map(|file| Wanted { value: Some(value), ..wanted }.in_file(self.source, file))
                };
                return added.and_then(in_patch).or(own.map(|(place, _)| place));
            }
        }
        let by_line = || {
            let key = path.keys().next_back().unwrap_or_default();
            let sets_it = |_, line: &str| match value {
                // A replacement names its target with dots.
                Some(_) if line.trim_end_matches([']', '\r', '\n']).ends_with(&format!(".{key}")) => true,
                Some(value) => {
                    has_word(line, value) && [key, "value:", "targetNamespace"].iter().any(|it| line.contains(it))
                }
                None => {
                    line.split_once(':').is_some_and(|(own, rest)| own == key || (own == "path" && has_word(rest, key)))
                }
            };
            let places = self.editors.iter().filter_map(|file| Place::of_line(self.source, file, sets_it));
            places.min_by_key(|place| !place.text.contains(name))
        };
        in_patch().or_else(by_line).or(own.map(|(place, _)| place))
    }

    /// A field inside a file that a generator has put into a ConfigMap, such as a chart's values.
    fn in_generator_file(&self, built: &Node<'_>, path: &FieldPath) -> Option<Place> {
        let (entry, inside) = path.0.split_at_checked(2).filter(|_| path.starts_with("data"))?;
        let content = built.at(&FieldPath(entry.to_vec()))?.written().filter(|_| !inside.is_empty())?;
        let has_it = |file: &&&Path| self.source.text(file).is_ok_and(|text| text.trim() == content.trim());
        Some(Place::of_field(self.source, self.editors.iter().find(has_it)?, &FieldPath(inside.to_vec())))
    }

    /// The same field with the same value, in a strategic merge patch of this object.
    fn in_patch(&self, file: &Path, built: &Node<'_>, path: &FieldPath, value: Option<&str>) -> Option<Place> {
        let (text, (span, written)) = self.in_file(file, built, path).filter(|(_, (_, written))| written.is_some())?;
        let place = Place { file: file.to_owned(), text, span: span? };
        (written.flatten().as_deref() == value).then_some(place)
    }

    /// The field in the object's own file, or its nearest parent. If the field exists, also its first value.
    pub fn in_origin(&self, path: &FieldPath) -> Option<(Place, Option<Option<String>>)> {
        let (file, built) = (self.origin?, yaml::single(self.built).ok().flatten()?);
        let (text, (span, value)) = self.in_file(file, &built, path)?;
        Some((Place { file: file.to_owned(), text, span: span.unwrap_or_default() }, value))
    }

    /// The file's text, and the field in the document that is most like the built object.
    fn in_file(&self, file: &Path, built: &Node<'_>, path: &FieldPath) -> Option<(Arc<str>, Field)> {
        let (indexed, mut best) = (self.source.indexed(file)?, None::<((bool, usize, bool), Field)>);
        let [name, namespace] = ["name", "namespace"].map(|key| built.text_at(&["metadata", key]));
        indexed.visit_likely(built.text_at(&["kind"]), name, |written| {
            let [own_name, own_namespace] = ["name", "namespace"].map(|key| written.node.text_at(&["metadata", key]));
            // A prefix or suffix may have been added to the name, and the namespace replaced.
            let rank = (name.contains(own_name), own_name.len(), own_namespace == namespace);
            let is_it = written.kind == built.text_at(&["kind"]) && (rank.0 || Some(file) == self.origin);
            if is_it && best.as_ref().is_none_or(|(known, _)| rank > *known) {
                let value = value_at(written.node, path).map(Some).or(written.node.at(path).map(|_| None));
                best = Some((rank, (Some(written.node.span_through_text(path, &indexed.text)), value)));
            }
        });
        Some((Arc::clone(&indexed.text), best.map(|(_, field)| field).unwrap_or_default()))
    }
}

/// Where a field is or belongs, and if it is there, its first value.
type Field = (Option<yaml::FieldSpan>, Option<Option<String>>);
