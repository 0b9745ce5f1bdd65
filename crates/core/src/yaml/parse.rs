//! Builds trees from parser events. Each document, and each item of a list of objects, is handed over and
//! dropped, so memory follows the largest object and not the file.

use std::borrow::Cow;
use std::collections::HashMap;
use std::thread::{self, Scope};

use serde::de::IgnoredAny;
use serde_saphyr::granit_parser::{self, Event, ScalarStyle, StructureStyle};

use super::events::{self, AddedSpaces, ParserEvents};
use super::node::{Entry, Node, Span, Value, key_order};
use super::pieces::Piece;
use super::scalar::Scalar;

const MAX_DEPTH: usize = 100;
/// Kubernetes takes no object over 3 MiB, which is far fewer values than this.
const MAX_VALUES: usize = 2_000_000;
/// Aliases may add this much to a file, plus `ALIAS_GROWTH` times its own size.
const ALIAS_ALLOWANCE: usize = 16 << 20;
const ALIAS_GROWTH: usize = 4;
/// What a value counts for besides its text.
const NODE_BYTES: usize = 16;

/// Why a text cannot be read, and where. The cause quotes at most one character of the text.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    pub offset: usize,
    pub cause: String,
    /// The text may be valid YAML, but is too large or too deep.
    pub is_over_limit: bool,
}

/// Something that may be a Kubernetes object.
pub struct Document<'d, 'a> {
    pub node: &'d Node<'a>,
    /// Its own, or those that its typed list implies. Empty when there are none.
    pub api_version: &'d str,
    pub kind: &'d str,
    /// Whether its list has an anchor, or is reached through one.
    pub is_shared: bool,
}

/// Visits each document, with the items of a `List` or a top-level array in its place.
pub fn documents<'a>(text: &'a str, visit: impl FnMut(Document<'_, 'a>)) -> Result<(), Error> {
    let parts = json_stream(text).unwrap_or_else(|| vec![Span { start: 0, end: text.len() }]);
    visit_parts(text, &parts, ALIAS_ALLOWANCE + ALIAS_GROWTH * text.len(), visit)
}

/// If every piece can be read, so can the text, and it has their documents. An error proves nothing: a piece has only
/// its share of the allowance for aliases, and may end in a directive for the next.
pub fn documents_of<'a>(piece: &Piece, text: &'a str, visit: impl FnMut(Document<'_, 'a>)) -> Result<(), Error> {
    visit_parts(text, &[piece.0], ALIAS_GROWTH * (piece.0.end - piece.0.start), visit)
}

fn visit_parts<'a>(
    text: &'a str,
    parts: &[Span],
    mut allowance: usize,
    mut visit: impl FnMut(Document<'_, 'a>),
) -> Result<(), Error> {
    let mut emit = |node: &Node<'a>, list: Option<&Node<'a>>| emit(node, list, false, &mut visit);
    for &part in parts {
        allowance = thread::scope(|scope| {
            let mut builder = Builder::new(text, part, allowance, scope);
            while let Some(root) = builder.document(Some(&mut emit))? {
                emit(&root, None);
            }
            Ok(builder.allowance)
        })
        .map_err(|error| with_hint(error, text))?;
    }
    Ok(())
}

/// The first document of a text that is not a manifest, such as a chart's values.
pub fn single(text: &str) -> Result<Option<Node<'_>>, Error> {
    thread::scope(|scope| {
        let whole = Span { start: 0, end: text.len() };
        let mut builder = Builder::new(text, whole, ALIAS_ALLOWANCE + ALIAS_GROWTH * text.len(), scope);
        while let Some(root) = builder.document(None)? {
            if !root.is_null() {
                return Ok(Some(root));
            }
        }
        Ok(None)
    })
}

fn emit<'a>(node: &Node<'a>, list: Option<&Node<'a>>, is_shared: bool, visit: &mut impl FnMut(Document<'_, 'a>)) {
    if let Some(items) = node.get(&["items"]).filter(|items| matches!(items.value, Value::List(_))) {
        let is_shared = is_shared
            || [node, items].iter().any(|node| node.is_anchored || node.is_indirect)
            || node.entry("items").is_some_and(|entry| entry.is_shared);
        return items.items().iter().for_each(|item| emit(item, Some(node), is_shared, visit));
    }
    let (api_version, kind) = match (node.text_at(&["kind"]), list) {
        ("", Some(list)) => (list.text_at(&["apiVersion"]), list.text_at(&["kind"]).strip_suffix("List").unwrap_or("")),
        (kind, _) => (node.text_at(&["apiVersion"]), kind),
    };
    if node.is_map() {
        visit(Document { node, api_version, kind, is_shared });
    }
}

/// kubectl takes JSON objects one after another, as `jq` prints them, which is not YAML.
pub(super) fn json_stream(text: &str) -> Option<Vec<Span>> {
    text.trim_start().strip_prefix('{')?;
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let mut parts: Vec<Span> = Vec::new();
    while let Some(value) = values.next() {
        value.ok()?;
        parts.push(Span { start: parts.last().map_or(0, |last| last.end), end: values.byte_offset() });
    }
    Some(parts)
}

/// Takes an item, and the list around it as far as that has been read.
type Sink<'s, 'a> = &'s mut dyn FnMut(&Node<'a>, Option<&Node<'a>>);

struct Anchor<'a> {
    node: Node<'a>,
    bytes: usize,
    height: usize,
}

struct Builder<'a> {
    events: ParserEvents<'a>,
    spaces: AddedSpaces,
    part: Span,
    anchors: HashMap<usize, Anchor<'a>>,
    /// The bytes that aliases may still add.
    allowance: usize,
    /// The size of all that was built, with aliases expanded.
    bytes: usize,
    /// The values that are in memory now.
    values: usize,
    /// The deepest level reached inside the node that is being built.
    deepest: usize,
    /// Where the last value ended.
    end: usize,
}

fn fail<T>(at: Span, cause: impl Into<String>) -> Result<T, Error> {
    Err(Error { offset: at.start, cause: cause.into(), is_over_limit: false })
}

fn over_limit<T>(at: Span, cause: String) -> Result<T, Error> {
    Err(Error { offset: at.start, cause, is_over_limit: true })
}

impl<'a> Builder<'a> {
    fn new<'scope>(text: &'a str, part: Span, allowance: usize, scope: &'scope Scope<'scope, '_>) -> Self
    where
        'a: 'scope,
    {
        let text = &text[part.start..part.end];
        let spaces = AddedSpaces::of(text);
        let events = events::of(text, &spaces, MAX_DEPTH, scope);
        Self { events, spaces, part, anchors: HashMap::new(), allowance, bytes: 0, values: 0, deepest: 0, end: 0 }
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), Error> {
        let offset = |marker: &granit_parser::Marker| {
            self.part.start + self.spaces.undo(marker.byte_offset().unwrap_or(marker.index()))
        };
        match self.events.next() {
            Some(Ok((event, span))) => Ok((event, Span { start: offset(&span.start), end: offset(&span.end) })),
            Some(Err(error)) => {
                let is_over_limit = matches!(error.kind(), granit_parser::ErrorKind::RecursionLimitExceeded);
                let cause = if is_over_limit { too_deep() } else { error.info() };
                Err(Error { offset: offset(error.marker()), cause, is_over_limit })
            }
            None => Err(Error { offset: self.part.end, cause: "the text ends too early".into(), is_over_limit: false }),
        }
    }

    fn document(&mut self, sink: Option<Sink<'_, 'a>>) -> Result<Option<Node<'a>>, Error> {
        self.anchors.clear();
        self.values = 0;
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(None),
                (event, span) if event.is_node() => return self.node(event, span, 0, sink, None).map(Some),
                _ => {}
            }
        }
    }

    fn node(
        &mut self,
        event: Event<'a>,
        span: Span,
        depth: usize,
        sink: Option<Sink<'_, 'a>>,
        list: Option<&Node<'a>>,
    ) -> Result<Node<'a>, Error> {
        self.values += 1;
        if self.values > MAX_VALUES {
            return over_limit(span, format!("one object has more than the limit of {MAX_VALUES} values"));
        }
        if depth > MAX_DEPTH {
            return over_limit(span, too_deep());
        }
        let anchor = event.anchor_id();
        // What an alias may repeat has to be kept whole.
        let sink = sink.filter(|_| anchor.is_none());
        let (bytes_before, deepest_before) = (self.bytes, std::mem::replace(&mut self.deepest, depth));
        self.bytes += NODE_BYTES;
        let is_indirect = event.is_alias() || event.tag().is_some();
        let is_flow = matches!(
            event,
            Event::SequenceStart { style: StructureStyle::Flow, .. }
                | Event::MappingStart { style: StructureStyle::Flow, .. }
        );
        let is_collection = matches!(event, Event::SequenceStart { .. } | Event::MappingStart { .. });
        let value = match event {
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span, depth)?,
            Event::Scalar { value, style, tag, .. } => {
                self.bytes += value.len();
                let resolves = match tag.as_deref().and_then(|tag| tag.core_suffix()) {
                    Some("bool" | "int" | "float" | "null") => true,
                    _ => tag.is_none() && matches!(style, ScalarStyle::Plain { .. }),
                };
                Value::Scalar(if resolves { Scalar::of_plain(&value) } else { Scalar::Text }, value)
            }
            Event::SequenceStart { .. } => self.list(depth, is_flow, sink, list)?,
            Event::MappingStart { .. } => self.map(depth, is_flow, sink)?,
            _ => return fail(span, "a value is missing"),
        };
        if !is_collection && span.start < span.end {
            self.end = span.end;
        }
        let span = if is_collection { Span { end: self.end.max(span.start), ..span } } else { span };
        let node = Node { value, span, is_anchored: anchor.is_some(), is_indirect, is_flow };
        if let Some(id) = anchor {
            let (bytes, height) = (self.bytes - bytes_before, self.deepest - depth);
            self.anchors.insert(id, Anchor { node: node.clone(), bytes, height });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
    }

    fn alias(&mut self, id: usize, span: Span, depth: usize) -> Result<Value<'a>, Error> {
        let Some(anchor) = self.anchors.get(&id) else { return fail(span, "an alias is used inside its own anchor") };
        let Some(left) = self.allowance.checked_sub(anchor.bytes) else {
            let limit = ALIAS_ALLOWANCE >> 20;
            return over_limit(
                span,
                format!("aliases expand past the limit of {limit} MiB plus four times the file's size"),
            );
        };
        self.allowance = left;
        self.bytes += anchor.bytes;
        self.deepest = depth + anchor.height;
        if self.deepest > MAX_DEPTH { over_limit(span, too_deep()) } else { Ok(anchor.node.value.clone()) }
    }

    fn list(
        &mut self,
        depth: usize,
        is_flow: bool,
        mut sink: Option<Sink<'_, 'a>>,
        list: Option<&Node<'a>>,
    ) -> Result<Value<'a>, Error> {
        let mut items = Vec::new();
        let is_typed = list.is_none_or(|list| list.get(&["kind"]).is_some() && list.get(&["apiVersion"]).is_some());
        loop {
            let (event, span) = self.next()?;
            if matches!(event, Event::SequenceEnd { .. }) {
                self.end = if is_flow { span.start + 1 } else { self.end };
                return Ok(Value::List(items.into()));
            }
            let (values, anchors) = (self.values, self.anchors.len());
            let item = self.node(event, span, depth + 1, None, None)?;
            match &mut sink {
                // An item without a kind waits for its list's, which may come after it.
                Some(sink) if is_typed || item.get(&["kind"]).is_some() => {
                    sink(&item, list);
                    self.values = values + self.anchors.len() - anchors;
                }
                _ => items.push(item),
            }
        }
    }

    fn map(&mut self, depth: usize, is_flow: bool, mut sink: Option<Sink<'_, 'a>>) -> Result<Value<'a>, Error> {
        let (mut own, mut merged) = (Vec::new(), Vec::new());
        loop {
            let (event, key_span) = self.next()?;
            if matches!(event, Event::MappingEnd { .. }) {
                self.end = if is_flow { key_span.start + 1 } else { self.end };
                return Ok(sorted(own, merged));
            }
            let is_merge = matches!(event.scalar(), Some(("<<", ScalarStyle::Plain { .. })));
            let is_shared = event.is_alias() || event.anchor_id().is_some();
            let key = match self.node(event, key_span, depth + 1, None, None)?.value {
                Value::Scalar(Scalar::Bool(value), _) => Cow::Borrowed(if value { "true" } else { "false" }),
                Value::Scalar(_, text) => text,
                _ => return fail(key_span, "a key is a list or a map"),
            };
            let (event, span) = self.next()?;
            let streams = key == "items" && matches!(event, Event::SequenceStart { .. });
            let node = match sink.take_if(|_| streams) {
                Some(sink) => {
                    let list = Node {
                        value: sorted(own.clone(), Vec::new()),
                        span,
                        is_anchored: false,
                        is_indirect: false,
                        is_flow,
                    };
                    self.node(event, span, depth + 1, Some(sink), Some(&list))?
                }
                None => self.node(event, span, depth + 1, None, None)?,
            };
            if !is_merge {
                own.push(Entry { key, key_span, node, is_repeated: false, is_shared });
            } else if node.is_map() || (node.written().is_none() && node.items().iter().all(Node::is_map)) {
                merged.extend(node.entries().iter().chain(node.items().iter().flat_map(Node::entries)).cloned());
            } else {
                return fail(span, "<< merges only maps");
            }
        }
    }
}

/// Text that was pasted from a web page has spaces that look right and are not. The parser notices a line later.
fn with_hint(mut error: Error, text: &str) -> Error {
    let before = &text[..text.floor_char_boundary(error.offset)];
    if before.lines().rev().take(2).any(|line| line.starts_with('\u{a0}') || line.contains(":\u{a0}")) {
        error.cause.push_str("; this line or the one before has a no-break space (U+00A0) in place of a space");
    }
    error
}

fn too_deep() -> String {
    format!("values are nested deeper than the limit of {MAX_DEPTH} levels")
}

/// If a map repeats a key, its last entry wins. Among merged entries, the first wins.
fn sorted<'a>(mut entries: Vec<Entry<'a>>, merged: Vec<Entry<'a>>) -> Value<'a> {
    entries.reverse();
    entries.sort_by(|a, b| key_order(&a.key, &b.key));
    entries.dedup_by(|loser, winner| {
        winner.is_repeated |= loser.key == winner.key;
        loser.key == winner.key
    });
    if !merged.is_empty() {
        entries.extend(merged.into_iter().map(|entry| Entry { is_shared: true, ..entry }));
        entries.sort_by(|a, b| key_order(&a.key, &b.key));
        entries.dedup_by(|loser, winner| {
            winner.is_shared |= loser.key == winner.key;
            loser.key == winner.key
        });
    }
    Value::Map(entries.into())
}
