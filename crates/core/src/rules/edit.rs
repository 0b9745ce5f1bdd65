//! A change to one field of an object, in a file or in the cluster.

use std::fmt;

use serde_json::{Value, json};

use crate::model::{FieldPath, Step, text};

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Set {
        path: FieldPath,
        value: Value,
    },
    Remove {
        path: FieldPath,
    },
    /// Gives a value another key without repeating it.
    Move {
        from: FieldPath,
        to: FieldPath,
    },
}

impl Edit {
    pub fn set(path: FieldPath, value: impl Into<Value>) -> Self {
        Self::Set { path, value: value.into() }
    }

    /// The same edit, for an object that is nested at `prefix` in another object.
    pub(super) fn within(self, prefix: &FieldPath) -> Self {
        match self {
            Self::Set { path, value } => Self::Set { path: prefix.join(path), value },
            Self::Remove { path } => Self::Remove { path: prefix.join(path) },
            Self::Move { from, to } => Self::Move { from: prefix.join(from), to: prefix.join(to) },
        }
    }

    /// The fields that it changes.
    pub fn paths(&self) -> Vec<&FieldPath> {
        match self {
            Self::Set { path, .. } | Self::Remove { path } => vec![path],
            Self::Move { from, to } => vec![from, to],
        }
    }
}

/// As an instruction: `set reclaimPolicy: Retain`.
impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set { path, value: Value::String(word) } => write!(f, "set {path}: {}", text::yaml(word)),
            Self::Set { path, value } => write!(f, "set {path}: {}", text::printable(&value.to_string())),
            Self::Remove { path } => write!(f, "remove {path}"),
            Self::Move { from, to } => write!(f, "move {from} to {to}"),
        }
    }
}

pub fn listed(edits: &[Edit]) -> String {
    edits.iter().map(Edit::to_string).collect::<Vec<_>>().join(", ")
}

/// Adds all of `more` to the edits of one merge patch. Adds none if any of them is inside a list, or changes a field
/// that the patch already changes.
pub fn combine(edits: &mut Vec<Edit>, more: &[Edit]) -> bool {
    let is_free = |path: &FieldPath| {
        path.keys().count() == path.0.len() && edits.iter().flat_map(Edit::paths).all(|taken| taken != path)
    };
    let fits = !more.is_empty() && more.iter().flat_map(Edit::paths).all(is_free);
    edits.extend(more.iter().filter(|_| fits).cloned());
    fits
}

/// The JSON merge patch that applies the edits to `stored`. No edit may be inside a list.
pub fn merge_patch(edits: &[Edit], stored: &Value) -> Value {
    let mut patch = json!({});
    let mut set = |path: &FieldPath, value: Value| {
        let field = path.keys().fold(&mut patch, |at, key| {
            if !at.is_object() {
                *at = json!({});
            }
            &mut at[key]
        });
        *field = value;
    };
    for edit in edits {
        match edit {
            Edit::Set { path, value } => set(path, value.clone()),
            Edit::Remove { path } => set(path, Value::Null),
            Edit::Move { from, to } => {
                if let Some(value) = from.find_in(stored) {
                    set(from, Value::Null);
                    set(to, value.clone());
                }
            }
        }
    }
    patch
}

/// `labels` or `annotations` and the key, if the field is one of those.
pub(super) fn mark_at(path: &FieldPath) -> Option<(&str, &str)> {
    let [_, Step::Key(map), Step::Key(key)] = &path.0[..] else { return None };
    (path.starts_with("metadata") && matches!(&**map, "labels" | "annotations")).then_some((&**map, &**key))
}
