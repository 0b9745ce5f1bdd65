//! Turns a change into text edits. `None` means that the layout cannot be edited.

use std::ops::Range;

use super::change::{Change, ancestors, parent};
use super::lines::{self, LINE_ENDS, Source};
use super::render;
use crate::model::{FieldPath, Step};
use crate::yaml::{Entry, Node};

pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
    /// Of two insertions at one place, the one into the inner map comes first.
    pub depth: usize,
}

pub fn splices(change: &Change, root: &Node<'_>, text: &str) -> Option<Vec<Splice>> {
    let mut editor = Editor { source: Source(text), root, splices: Vec::new() };
    match (&change.from, &change.to) {
        (Some(from), Some(to)) if change.is_in_place() => editor.rewrite(from, to, change)?,
        _ => editor.relocate(change)?,
    }
    Some(editor.splices)
}

struct Editor<'e, 'a> {
    source: Source<'e>,
    root: &'e Node<'a>,
    splices: Vec<Splice>,
}

/// Where an entry of a map is written.
struct Field<'e, 'a> {
    map: &'e Node<'a>,
    entry: &'e Entry<'a>,
    start: usize,
    end: usize,
    /// In flow style, the comma after it.
    comma: Option<usize>,
    /// If it shares no line with anything but comments.
    lines: Option<Lines>,
}

#[derive(Clone, Copy)]
struct Lines {
    /// With the comments above it.
    first: usize,
    start: usize,
    /// Where the comment after it starts, with the blanks before that.
    tail: usize,
    end: usize,
}

fn last_key(path: &FieldPath) -> Option<&str> {
    if let Step::Key(key) = path.0.last()? { Some(key) } else { None }
}

impl<'e, 'a> Editor<'e, 'a> {
    fn put(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.splices.push(Splice { range, text: text.into(), depth: 0 });
    }

    fn key_text(&self, entry: &Entry<'_>) -> Option<&'e str> {
        self.source.slice(entry.key_span.start, entry.key_span.end)
    }

    /// The text of a scalar that is on one line, and not a block.
    fn scalar_text(&self, node: &Node<'_>) -> Option<&'e str> {
        let text = self.source.slice(node.span.start, node.span.end)?;
        let is_inline = text.starts_with(['"', '\'']) || (!text.is_empty() && node.written() == Some(text));
        (is_inline && node.written().is_some() && !text.contains(LINE_ENDS)).then_some(text)
    }

    fn rewrite(&mut self, from: &FieldPath, to: &FieldPath, change: &Change) -> Option<()> {
        if from != to {
            let entry = self.root.at(&parent(from))?.entry(last_key(from)?)?;
            self.put(entry.key_span.start..entry.key_span.end, render::string(last_key(to)?, self.key_text(entry)?));
        }
        if let Some(value) = &change.value {
            let node = self.root.at(from)?;
            self.put(node.span.start..node.span.end, render::value(value, self.scalar_text(node)?));
        }
        Some(())
    }

    fn field_at(&self, path: &FieldPath) -> Option<Field<'e, 'a>> {
        let map = self.root.at(&parent(path))?;
        self.field(map, map.entry(last_key(path)?)?)
    }

    fn field(&self, map: &'e Node<'a>, entry: &'e Entry<'a>) -> Option<Field<'e, 'a>> {
        let source = self.source;
        // `[a: b]` is a map without braces.
        if map.is_flow && !source.0.get(map.span.start..)?.starts_with('{') {
            return None;
        }
        let (start, end) = (entry.key_span.start, source.end_of(entry)?);
        let comma = source.comma_after(end).filter(|_| map.is_flow);
        let tail = comma.filter(|comma| *comma == source.after_blanks(end)).map_or(end, |comma| comma + 1);
        let is_alone = comma.is_none_or(|comma| comma < tail);
        let lines = source.line_start(start).zip(source.line_end(tail)).filter(|_| is_alone).map(|(line, end)| {
            // A comment above an object's first key is about the object, or the file.
            let is_heading = start == self.root.span.start;
            let first = if is_heading { line } else { source.above_comments(line, &source.0[line..start]) };
            Lines { first, start: line, tail, end }
        });
        Some(Field { map, entry, start, end, comma, lines })
    }

    fn relocate(&mut self, change: &Change) -> Option<()> {
        let old = match &change.from {
            Some(from) => Some(self.field_at(from)?),
            None => None,
        };
        let emptied = match &change.emptied {
            Some(map) => Some(self.field_at(map)?),
            None => None,
        };
        let place = match &change.to {
            Some(to) => Some(self.neighbour(to, change.from.as_ref())?),
            None => None,
        };
        let neighbour = place.as_ref().map(|(neighbour, _)| neighbour);
        let takes_comments = old.as_ref().is_some_and(|old| old.lines.is_some())
            && neighbour.is_some_and(|neighbour| !neighbour.map.is_flow || neighbour.lines.is_some());
        let is_successor = emptied.as_ref().zip(neighbour).is_some_and(|(map, neighbour)| map.start == neighbour.start);
        if let Some((neighbour, keys)) = &place {
            let (lines, tail) = self.written(change, old.as_ref(), neighbour, keys, takes_comments)?;
            if is_successor && neighbour.map.is_flow {
                // The field replaces the map that it leaves empty, which keeps the commas right.
                let text = self.source.slice(neighbour.start, neighbour.end)?;
                let [line] = &lines[..] else { return None };
                let old_comments = text.matches('#').count();
                (old_comments == line.matches('#').count()).then_some(())?;
                self.put(neighbour.start..neighbour.end, line);
                return Some(());
            }
            self.insert(neighbour, lines, tail, change.to.as_ref()?.0.len() - keys.len())?;
        }
        let Some(old) = old else { return Some(()) };
        // The comments inside a value survive only if its text is kept.
        let keeps_text = neighbour.is_some_and(|neighbour| keeps_text(change, &old, neighbour));
        if !keeps_text && old.entry.node.written().is_none() && self.source.slice(old.start, old.end)?.contains('#') {
            return None;
        }
        match emptied {
            None => self.cut(&old, takes_comments),
            Some(map) if map.map.entries().len() == 1 && !is_successor => None,
            Some(map) if old.map.is_flow => {
                let around = [self.source.slice(map.start, old.start)?, self.source.slice(old.end, map.end)?];
                self.cut(&map, false).filter(|()| !around.iter().any(|text| text.contains('#')))
            }
            Some(map) => {
                let (end, start) = (self.source.after_colon(map.entry)?, self.source.line_start(map.start)?);
                let lines = Lines { first: start, start, tail: end, end: self.source.line_end(end)? };
                self.cut(&Field { end, lines: Some(lines), ..map }, false)?;
                self.cut(&old, takes_comments)
            }
        }
    }

    /// The field beside which `to` goes, and the keys that lead from its map to the new value.
    fn neighbour<'p>(&self, to: &'p FieldPath, from: Option<&FieldPath>) -> Option<(Field<'e, 'a>, Vec<&'p str>)> {
        let (path, map) = ancestors(to).find_map(|path| self.root.at(&path).map(|map| (path, map)))?;
        let keys = to.0[path.0.len()..].iter().map(|step| if let Step::Key(key) = step { Some(&**key) } else { None });
        // A field that only loses indentation stays near its place.
        let around = match from.and_then(|from| from.0.strip_prefix(&*path.0)) {
            Some([Step::Key(key), _, ..]) => map.entry(key),
            _ => None,
        };
        let own = map.entries().iter().filter(|entry| !entry.is_shared);
        let entry = around.or_else(|| own.max_by_key(|entry| entry.key_span.start))?;
        Some((self.field(map, entry)?, keys.collect::<Option<_>>()?))
    }

    /// The lines of the new field without the indentation of its map, and the comment after it.
    fn written(
        &self,
        change: &Change,
        old: Option<&Field<'_, '_>>,
        neighbour: &Field<'_, '_>,
        keys: &[&str],
        takes_comments: bool,
    ) -> Option<(Vec<String>, &'e str)> {
        let (source, is_flow) = (self.source, neighbour.map.is_flow);
        let style = self.key_text(neighbour.entry)?;
        let (key, parents) = keys.split_last()?;
        let value = match old {
            Some(old) if keeps_text(change, old, neighbour) => {
                source.slice(source.after_colon(old.entry)?, old.end)?.into()
            }
            _ => {
                let value = change.value.clone().or_else(|| Some(old?.entry.node.to_json()))?;
                let model = old.and_then(|old| self.scalar_text(&old.entry.node)).filter(|_| !style.starts_with('"'));
                format!(" {}", render::value(&value, model.unwrap_or(style)))
            }
        };
        // Only JSON can do without the blank.
        let blank = if value.starts_with([' ', '\t', '\n', '\r']) || style.starts_with('"') { "" } else { " " };
        let mut text = format!("{}:{blank}{value}", render::string(key, style));
        for key in parents.iter().rev().filter(|_| is_flow) {
            text = format!("{}: {{{text}}}", render::string(key, style));
        }
        let own = old.and_then(|old| Some((old.lines?, old.start)));
        let indent = own.map_or("", |(lines, start)| &source.0[lines.start..start]);
        let (above, tail) = match own.filter(|_| takes_comments) {
            Some((lines, _)) => (&source.0[lines.first..lines.start], &source.0[lines.tail..lines.end]),
            None => ("", ""),
        };
        let text = format!("{above}{indent}{text}");
        let mut lines: Vec<String> =
            lines::split(&text).map(|line| line.strip_prefix(indent).unwrap_or(line).into()).collect();
        for key in parents.iter().rev().filter(|_| !is_flow) {
            lines.iter_mut().for_each(|line| line.insert_str(0, "  "));
            lines.insert(0, format!("{}:", render::string(key, style)));
        }
        Some((lines, tail))
    }

    /// After its neighbour in block style. In flow style before it, where a comma is always right.
    fn insert(&mut self, neighbour: &Field<'_, '_>, lines: Vec<String>, tail: &str, depth: usize) -> Option<()> {
        let source = self.source;
        let joined = |indent: &str, newline: &str| {
            let indented =
                lines.iter().map(|line| if line.is_empty() { String::new() } else { format!("{indent}{line}") });
            indented.collect::<Vec<_>>().join(newline)
        };
        let (at, text) = match (neighbour.map.is_flow, neighbour.lines) {
            (true, Some(own)) => {
                let newline = source.newline(own.end);
                (own.first, format!("{},{tail}{newline}", joined(&source.0[own.start..neighbour.start], newline)))
            }
            (true, None) if lines.len() == 1 => (neighbour.start, format!("{}, ", lines[0])),
            (true, None) => return None,
            (false, _) => {
                // The first key of an item of a list follows its dash.
                let before = &source.0[..neighbour.start];
                let indent = before.len() - before.trim_end_matches([' ', '-']).len();
                source.line_start(neighbour.start - indent)?;
                let end = source.below_comments(source.line_end(neighbour.end)?, indent);
                let newline = source.newline(end);
                (end, format!("{newline}{}{tail}", joined(&" ".repeat(indent), newline)))
            }
        };
        self.splices.push(Splice { range: at..at, text, depth });
        Some(())
    }

    /// Comments that do not move with the field stay in place.
    fn cut(&mut self, field: &Field<'_, '_>, takes_comments: bool) -> Option<()> {
        let source = self.source;
        let mut start = field.start;
        if field.map.is_flow && field.comma.is_none() {
            let earlier =
                field.map.entries().iter().filter(|entry| entry.key_span.start < field.start && !entry.is_shared);
            let comma = source.comma_after(source.end_of(earlier.max_by_key(|entry| entry.key_span.start)?)?)?;
            match source.after_blanks(comma + 1) == field.start {
                true => start = comma,
                false => self.put(comma..comma + 1, ""),
            }
        }
        match (field.lines, field.comma) {
            (Some(lines), _) if start == field.start => {
                let comment = source.after_blanks(lines.tail);
                match takes_comments {
                    true => self.put(source.previous_end(lines.first)..lines.end, ""),
                    false if comment < lines.end => self.put(field.start..comment, ""),
                    false => self.put(source.previous_end(lines.start)..lines.end, ""),
                }
            }
            _ if !field.map.is_flow => return None,
            (_, Some(comma)) if comma == source.after_blanks(field.end) => {
                let is_last = source.line_end(comma + 1).is_some();
                self.put(start..if is_last { comma + 1 } else { source.after_blanks(comma + 1) }, "");
            }
            (_, Some(_)) => return None,
            (_, None) => self.put(start..field.end, ""),
        }
        Some(())
    }
}

/// Block style is not allowed inside flow style.
fn keeps_text(change: &Change, old: &Field<'_, '_>, neighbour: &Field<'_, '_>) -> bool {
    change.value.is_none() && (old.map.is_flow || !neighbour.map.is_flow)
}
