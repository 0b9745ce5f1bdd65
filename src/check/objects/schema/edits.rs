//! The edit for a field that does not fit its shape, if there is only one right edit.

use serde_json::Value as Json;

use super::shapes::Shape;
use crate::prelude::*;
use crate::yaml::{Entry, Scalar, Value};

/// What other objects and charts call a field.
const OTHER_NAMES: [(&str, &str); 2] =
    [("storageClass", "storageClassName"), ("reclaimPolicy", "persistentVolumeReclaimPolicy")];

/// Renames the misspelt key at `at` to the name that it has in `parent`.
pub fn rename(entry: &Entry<'_>, at: &FieldPath, parent: &Shape) -> Option<Edit> {
    let other = OTHER_NAMES.iter().find(|(other, _)| *other == entry.key).map(|(_, name)| *name);
    let name = other.or_else(|| text::sure_miss(&entry.key, parent.fields().iter().map(|(name, _)| *name)))?;
    relocate(entry, at, at.0.split_last()?.1, parent, &[name])
}

/// Moves the field at `at` to its `home` in `root`, which is `depth` steps into the document.
pub fn reindent(entry: &Entry<'_>, at: &FieldPath, depth: usize, root: &Shape, home: &[&'static str]) -> Option<Edit> {
    let (outside, within) = at.0.split_at_checked(depth)?;
    let is_too_deep =
        home.len() < within.len() && home.iter().rev().skip(1).rev().zip(within).all(|(a, b)| Step::from(*a) == *b);
    let is_unindented = (within.len(), home.len()) == (1, 2);
    relocate(entry, at, outside, root, home).filter(|_| is_too_deep || is_unindented)
}

/// `keys` lead from `shape`, which is at `base`, to the field that was meant.
fn relocate(entry: &Entry<'_>, at: &FieldPath, base: &[Step], shape: &Shape, keys: &[&'static str]) -> Option<Edit> {
    let shape =
        keys.iter().try_fold(shape, |shape, key| Some(&shape.fields().iter().find(|(name, _)| name == key)?.1))?;
    let node = &entry.node;
    let fits = matches!(shape, Shape::Any) || node.type_name() == shape.type_name() || retyped(node, shape).is_some();
    let to = FieldPath(base.iter().cloned().chain(keys.iter().copied().map(Step::from)).collect());
    fits.then(|| Edit::Move { from: at.clone(), to })
}

/// The same scalar, in the type that the shape takes.
pub fn retyped(node: &Node<'_>, shape: &Shape) -> Option<Json> {
    let Value::Scalar(scalar, word) = &node.value else { return None };
    // `on` or `yes` may be meant as that word, or as "true".
    let switch = word.to_ascii_lowercase().parse::<bool>().ok();
    let is_one_item = word.starts_with(|c: char| c.is_ascii_alphanumeric()) && !word.contains([',', ' ', '\n']);
    match (shape.plain(), scalar) {
        (Shape::Bool, Scalar::Text) => switch.map(Json::from),
        (Shape::Text, Scalar::Bool(_)) => switch.map(|switch| switch.to_string().into()),
        (Shape::Text | Shape::ClassName, Scalar::Integer(_) | Scalar::Float(_)) => Some((**word).into()),
        (Shape::Form(syntax), _) if (syntax.accepts)(word) => retyped(node, &Shape::Text),
        (Shape::Count, Scalar::Text) => word.parse::<u32>().ok().map(Json::from),
        (Shape::List(Shape::Text | Shape::Form(_) | Shape::OneOf(_)), Scalar::Text) if is_one_item => {
            Some([&**word].into())
        }
        _ => None,
    }
}
