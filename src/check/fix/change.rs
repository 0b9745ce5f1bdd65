//! A fix's edits as changes to the fields that a document has, and the reasons not to make them.

use serde_json::Value as Json;

use crate::prelude::*;
use crate::yaml::{Scalar, Value};

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("an anchor, an alias, a merge key or a tag is involved")]
    Shared,
    #[error("a variable or a template is involved")]
    Variable,
    #[error("a key is given more than once")]
    Repeated,
    #[error("the correct field already has another value, or several fields would move to it")]
    Conflict,
    #[error("it is unclear whether to quote the value as it is written or as YAML reads it")]
    Spelling,
    #[error("an edit would break the file's SOPS checksum")]
    Encrypted,
    #[error("a patch and its base may have to change together")]
    Patched,
    #[error("the object already exists and may contain data, and the edit may force it to be replaced")]
    Stored,
    #[error(
        "the object may be in a cluster already, where the edit could replace its data; use --cluster or \
         --stored to find out"
    )]
    MaybeStored,
    #[error("the field decides where data is or what deletes it, so edit it yourself")]
    Decisive,
    #[error("another StorageClass has a default marker too")]
    SecondDefault,
    #[error("the field is written in a way that cannot be edited safely")]
    Layout,
}

/// The change to one field.
#[derive(Clone, Debug)]
pub struct Change {
    /// `None` for a field that is added.
    pub from: Option<FieldPath>,
    /// `None` for a field that is removed.
    pub to: Option<FieldPath>,
    /// `None` keeps the value as it is written.
    pub value: Option<Json>,
    /// The map that is removed too, because this was its only field.
    pub emptied: Option<FieldPath>,
}

pub fn parent(path: &FieldPath) -> FieldPath {
    FieldPath(path.0[..path.0.len().saturating_sub(1)].into())
}

/// The paths that lead to this one, from the longest to the root's.
pub fn ancestors(path: &FieldPath) -> impl Iterator<Item = FieldPath> {
    (0..path.0.len()).rev().map(|length| FieldPath(path.0[..length].into()))
}

impl Change {
    /// Leaves out the edits that change nothing.
    pub fn all(edits: &[Edit], root: &Node<'_>) -> Result<Vec<Self>, Refusal> {
        let has = |path: &FieldPath, value: &Json| root.at(path).is_some_and(|node| node.to_json() == *value);
        let (mut edits, mut changes) = (edits.iter().peekable(), Vec::new());
        while let Some(edit) = edits.next() {
            let (from, to, value) = match (edit, edits.peek().copied()) {
                (Edit::Remove { path: from }, Some(Edit::Set { path, value })) => {
                    edits.next();
                    (Some(from), Some(path).filter(|path| !has(path, value)), Some(value).filter(|it| !has(from, it)))
                }
                (Edit::Remove { path }, _) => (Some(path), None, None),
                (Edit::Move { from, to }, _) => (Some(from), Some(to), None),
                (Edit::Set { path, value }, _) if has(path, value) => continue,
                (Edit::Set { path, value }, _) => (root.at(path).and(Some(path)), Some(path), Some(value)),
            };
            let is_last = |map: &FieldPath| {
                root.at(map).is_some_and(|map| map.entries().len() == 1)
                    && to.is_none_or(|to| !to.0.starts_with(&map.0))
            };
            let emptied = from.map(parent).filter(is_last);
            let change = Self { from: from.cloned(), to: to.cloned(), value: value.cloned(), emptied };
            change.check(root)?;
            changes.push(change);
        }
        if changes.is_empty() { Err(Refusal::Layout) } else { Ok(changes) }
    }

    pub fn paths(&self) -> impl Iterator<Item = &FieldPath> {
        self.from.iter().chain(&self.to)
    }

    /// The field that it adds.
    pub fn destination(&self) -> Option<&FieldPath> {
        self.to.as_ref().filter(|_| self.from != self.to)
    }

    /// Whether only a key or a value is rewritten, without moving the field.
    pub fn is_in_place(&self) -> bool {
        self.from.as_ref().map(parent) == self.to.as_ref().map(parent)
    }

    fn check(&self, root: &Node<'_>) -> Result<(), Refusal> {
        self.paths().try_for_each(|path| check_way(root, path))?;
        if self.destination().is_some_and(|to| root.at(to).is_some()) {
            return Err(Refusal::Conflict);
        }
        let Some(from) = &self.from else { return Ok(()) };
        let node = root.at(from).ok_or(Refusal::Layout)?;
        if node.any_text(&is_placeholder) {
            return Err(Refusal::Variable);
        }
        if !self.is_in_place() && has_sharing(node) {
            return Err(Refusal::Shared);
        }
        // Rules see `yes` as true, and `0644` as 420.
        if let (Value::Scalar(scalar, word), Some(Json::String(new))) = (&node.value, &self.value)
            && *scalar != Scalar::Text
            && node.to_json().to_string().eq(new)
            && !word.eq_ignore_ascii_case(new)
        {
            return Err(Refusal::Spelling);
        }
        Ok(())
    }

    /// Makes the change in a JSON tree, ignoring the text.
    pub fn apply(&self, root: &mut Json) -> Option<()> {
        let old = match &self.from {
            Some(_) if self.from == self.to => None,
            Some(from) => Some(take(root, from)?),
            None => None,
        };
        if let Some(map) = &self.emptied {
            take(root, map)?;
        }
        if let Some(to) = &self.to {
            *reach(root, to)? = self.value.clone().or(old)?;
        }
        Some(())
    }
}

/// Fails unless each existing part of the path is written here and only here.
fn check_way(root: &Node<'_>, path: &FieldPath) -> Result<(), Refusal> {
    let (mut node, mut steps) = (Some(root), path.0.iter());
    while let Some(here) = node {
        if here.is_anchored || here.is_indirect {
            return Err(Refusal::Shared);
        }
        node = match steps.next() {
            Some(Step::Key(key)) => match here.entry(key) {
                _ if is_placeholder(key) => return Err(Refusal::Variable),
                Some(entry) if entry.is_shared => return Err(Refusal::Shared),
                Some(entry) if entry.is_repeated => return Err(Refusal::Repeated),
                entry => entry.map(|entry| &entry.node),
            },
            Some(Step::Index(index)) => here.items().get(*index),
            None => None,
        };
    }
    Ok(())
}

/// An alias must stay after its anchor.
fn has_sharing(node: &Node<'_>) -> bool {
    node.is_anchored
        || node.is_indirect
        || node.items().iter().any(has_sharing)
        || node.entries().iter().any(|entry| entry.is_shared || has_sharing(&entry.node))
}

fn reach<'v>(root: &'v mut Json, path: &FieldPath) -> Option<&'v mut Json> {
    path.0.iter().try_fold(root, |value, step| match step {
        Step::Key(key) => {
            Some(value.as_object_mut()?.entry(&**key).or_insert_with(|| Json::Object(Default::default())))
        }
        Step::Index(index) => value.get_mut(index),
    })
}

fn take(root: &mut Json, path: &FieldPath) -> Option<Json> {
    let Step::Key(key) = path.0.last()? else { return None };
    reach(root, &parent(path))?.as_object_mut()?.remove(&**key)
}
