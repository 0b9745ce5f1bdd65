//! From a field of a built object back to the line to edit: in the resource, a patch or a variable.

use super::document::Document;
use super::tree::{Tree, Unit};
use crate::check::build::kustomize::trace::Written;
use crate::check::location::{Place, first_scalar};
use crate::prelude::*;

/// Variables can come from a parent's parent.
const MAX_HOPS: usize = 8;

pub fn field(tree: &Tree, unit: &Unit, document: &Document, path: &FieldPath) -> Option<Place> {
    follow(tree, unit, document, path, MAX_HOPS)
}

/// Where some text of the object is written, such as a variable.
pub fn words(tree: &Tree, unit: &Unit, document: &Document, words: &str) -> Option<Place> {
    let own = written(tree, unit, document).in_origin(&path![]).map(|(place, _)| place);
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
    let value = built.as_ref().and_then(|root| root.at(path)).and_then(first_scalar);
    let variable = value.and_then(sole_variable).and_then(|name| unit.variables.get(name));
    if let Some(variable) = variable.filter(|it| hops > 0 && it.value.as_ref().is_some_and(|value| !value.is_empty()))
        && let Some((unit, document)) = tree.find(&variable.defined_in)
    {
        return follow(tree, unit, document, &variable.field, hops - 1);
    }
    written(tree, unit, document).field(path)
}

fn written<'t>(tree: &'t Tree, unit: &'t Unit, document: &'t Document) -> Written<'t> {
    let origin = document.origin.as_deref();
    Written { source: &tree.source, built: &document.built, origin, editors: editors(tree, unit) }
}

/// The files that can change the unit's objects, highest priority first.
fn editors<'t>(tree: &'t Tree, unit: &'t Unit) -> Vec<&'t Path> {
    let of_unit = |unit: &'t Unit| {
        let definition = tree.find(&unit.id).and_then(|(_, document)| document.origin.as_ref());
        definition.into_iter().chain(unit.build().into_iter().flat_map(|build| build.inputs.editors.iter().rev()))
    };
    tree.lineage(unit).flat_map(of_unit).map(PathBuf::as_path).collect()
}

fn sole_variable(value: &str) -> Option<&str> {
    let inside = value.strip_prefix("${")?.strip_suffix('}').filter(|_| text::is_placeholder(value))?;
    inside.split(|c: char| !c.is_alphanumeric() && c != '_').next()
}
