//! The tree of one document.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::rc::Rc;

use super::scalar::Scalar;
use crate::model::{FieldPath, Step};

/// A range of bytes in the file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

/// Where a field is written.
#[derive(Clone, Copy, Debug, Default)]
pub struct FieldSpan {
    /// Empty for an item of a list.
    pub key: Span,
    /// Where its value ends, if that is a scalar or a list of scalars that follows the key.
    pub value_end: Option<usize>,
}

impl FieldSpan {
    pub fn of_key(start: usize, length: usize) -> Self {
        Self { key: Span { start, end: start + length }, value_end: None }
    }
}

#[derive(Clone, Debug)]
pub struct Node<'a> {
    pub value: Value<'a>,
    /// Without its anchor and tag. A list or a map in block style ends with its last value.
    pub span: Span,
    pub is_anchored: bool,
    /// An alias, or a value with a tag.
    pub is_indirect: bool,
    /// A list or a map in brackets.
    pub is_flow: bool,
}

/// Aliases share their anchor's lists and maps.
#[derive(Clone, Debug)]
pub enum Value<'a> {
    Scalar(Scalar, Cow<'a, str>),
    List(Rc<[Node<'a>]>),
    /// Sorted by key.
    Map(Rc<[Entry<'a>]>),
}

#[derive(Clone, Debug)]
pub struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub key_span: Span,
    pub node: Node<'a>,
    /// Whether the map has the key more than once. This is the last, which wins.
    pub is_repeated: bool,
    /// Whether the key is an alias, has an anchor, or is one that `<<` brings.
    pub is_shared: bool,
}

impl<'a> Node<'a> {
    pub fn entries(&self) -> &[Entry<'a>] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        let entries = self.entries();
        entries.get(entries.binary_search_by(|entry| key_order(&entry.key, key)).ok()?)
    }

    /// The value under these keys. Null counts as absent.
    pub fn get(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().try_fold(self, |node, key| Some(&node.entry(key)?.node)).filter(|node| !node.is_null())
    }

    /// The scalar under these keys as it was written, or nothing.
    pub fn text_at(&self, keys: &[&str]) -> &str {
        self.get(keys).and_then(Self::written).unwrap_or_default()
    }

    pub fn at(&self, path: &FieldPath) -> Option<&Self> {
        path.0.iter().try_fold(self, |node, step| match step {
            Step::Key(key) => node.entry(key).map(|entry| &entry.node),
            Step::Index(index) => node.items().get(*index),
        })
    }

    /// For a field that is missing, the key of the nearest parent that is there, or else the object's `kind`.
    pub fn span_of(&self, path: &FieldPath) -> FieldSpan {
        let start_of = |node: &Self| Span { start: node.span.start, end: node.span.start };
        let kind = self.entry("kind").filter(|kind| kind.node.written().is_some());
        let mut key = kind.map_or(start_of(self), |kind| Span { start: kind.key_span.start, end: kind.node.span.end });
        let mut node = self;
        for step in &path.0 {
            let next = match step {
                Step::Key(key) => node.entry(key).map(|entry| (&entry.node, entry.key_span)),
                Step::Index(index) => node.items().get(*index).map(|item| (item, start_of(item))),
            };
            let Some(next) = next else { return FieldSpan { key: node.first_key_if_empty(key), value_end: None } };
            (node, key) = next;
        }
        // The name of an item tells which one is meant.
        if let Some(name) = node.entry("name").filter(|name| name.key_span == node.first_key_if_empty(key)) {
            (node, key) = (&name.node, name.key_span);
        }
        let is_flat = node.items().iter().all(|item| item.written().is_some());
        let last = node.items().last().filter(|_| is_flat).unwrap_or(node);
        // The items of an alias are written elsewhere.
        let is_here = last.written().is_some() && !last.is_null() && last.span.start >= key.end;
        FieldSpan { key: node.first_key_if_empty(key), value_end: is_here.then_some(last.span.end) }
    }

    /// A map in a list has no key of its own to point at.
    fn first_key_if_empty(&self, span: Span) -> Span {
        const MAX_SEARCHED: usize = 100;
        if span.start != span.end || self.entries().len() > MAX_SEARCHED {
            return span;
        }
        self.entries().iter().map(|entry| entry.key_span).min_by_key(|key| key.start).unwrap_or(span)
    }

    /// Calls `visit` for every node below this one.
    pub fn walk(&self, visit: &mut impl FnMut(&FieldPath, &Self)) {
        self.walk_from(&mut FieldPath::default(), visit);
    }

    fn walk_from(&self, path: &mut FieldPath, visit: &mut impl FnMut(&FieldPath, &Self)) {
        let keys = self.entries().iter().map(|entry| (Step::from(entry.key.to_string()), &entry.node));
        for (step, node) in keys.chain(self.items().iter().enumerate().map(|(index, item)| (index.into(), item))) {
            path.0.push(step);
            visit(path, node);
            node.walk_from(path, visit);
            path.0.pop();
        }
    }

    /// Whether any key or scalar, here or below, passes the test.
    pub fn any_text(&self, test: &impl Fn(&str) -> bool) -> bool {
        match &self.value {
            Value::Scalar(_, text) => test(text),
            Value::List(items) => items.iter().any(|item| item.any_text(test)),
            Value::Map(entries) => entries.iter().any(|entry| test(&entry.key) || entry.node.any_text(test)),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Scalar(Scalar::Null, _))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// Any scalar, as it was written.
    pub fn written(&self) -> Option<&str> {
        if let Value::Scalar(_, text) = &self.value { Some(text) } else { None }
    }

    /// The type, as a message names it.
    pub fn type_name(&self) -> &'static str {
        match self.value {
            Value::Scalar(Scalar::Null, _) => "null",
            Value::Scalar(Scalar::Bool(_), _) => "a boolean",
            Value::Scalar(Scalar::Integer(_) | Scalar::Float(_), _) => "a number",
            Value::Scalar(Scalar::Text, _) => "a string",
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Scalar(Scalar::Null, _) => serde_json::Value::Null,
            Value::Scalar(Scalar::Bool(value), _) => (*value).into(),
            Value::Scalar(Scalar::Integer(value), _) => (*value).into(),
            Value::Scalar(Scalar::Float(value), _) => (*value).into(),
            Value::Scalar(Scalar::Text, text) => (**text).into(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(entries) => entries.iter().map(|entry| (&*entry.key, entry.node.to_json())).collect(),
        }
    }
}

/// The order of strings. Most keys differ in their first byte, which spares a call to `memcmp`.
pub(super) fn key_order(a: &str, b: &str) -> Ordering {
    a.as_bytes().first().cmp(&b.as_bytes().first()).then_with(|| a.cmp(b))
}
