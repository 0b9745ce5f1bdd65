//! From byte offsets to lines and columns.

use std::ops::Range;

use memchr::{memchr_iter, memrchr};

use super::node::FieldSpan;
use crate::model::text;

const MAX_SHOWN_BYTES: usize = 200;
const LINE_ENDS: [char; 2] = ['\n', '\r'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

/// Moves forward through a text, so that any number of positions cost one pass.
pub struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    line_start: usize,
    position: Position,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line_start: 0, position: Position { line: 1, column: 1 } }
    }

    pub fn advance_to(&mut self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset).max(self.offset);
        let (bytes, start) = (self.text.as_bytes(), self.offset);
        let passed = &bytes[start..offset];
        let mut lone_returns = memchr_iter(b'\r', passed).filter(|at| bytes.get(start + at + 1) != Some(&b'\n'));
        self.position.line += memchr_iter(b'\n', passed).count() + lone_returns.clone().count();
        if let Some(last_end) = memrchr(b'\n', passed).max(lone_returns.next_back()) {
            (self.line_start, self.position.column) = (start + last_end + 1, 1);
        }
        self.position.column += self.text[self.line_start.max(start)..offset].chars().count();
        self.offset = offset;
        self.position
    }

    /// The whole of the current line.
    pub fn line(&self) -> &'a str {
        self.text[self.line_start..].split(LINE_ENDS).next().unwrap_or_default()
    }

    /// The field that starts here, as a line to print, and the part of that to underline. Other fields and
    /// comments on the line are left out, as they may have credentials.
    pub fn excerpt(&self, field: FieldSpan, shows_value: bool) -> (String, Range<usize>) {
        let reach = &self.text[self.offset..self.text.floor_char_boundary(self.offset + MAX_SHOWN_BYTES)];
        let rest = reach.split(LINE_ENDS).next().unwrap_or_default();
        let up_to = |end: usize| rest.split_at_checked(end.checked_sub(self.offset)?);
        let (key, after_key) = up_to(field.key.end).unwrap_or(("", rest));
        let (marked, after) = match field.value_end.and_then(up_to) {
            Some((whole, after)) if shows_value => match after.trim_start().strip_prefix(']') {
                Some(after) if whole[key.len().min(whole.len())..].contains('[') => (format!("{whole}]"), after),
                _ => (whole.to_owned(), after),
            },
            Some((_, after)) => (if key.is_empty() { "***".into() } else { format!("{key}: ***") }, after),
            None => (key.to_owned(), after_key),
        };
        let (colon, after) = after.trim_start().strip_prefix(':').map_or(("", after), |after| (":", after));
        let (closing, after) = after.split_at(after.len() - after.trim_start_matches(['}', ']']).len());
        let has_more = !after.trim_start().is_empty() && !after.trim_start().starts_with('#');

        let before = &self.text[self.line_start..self.offset];
        let indent = before.bytes().take(MAX_SHOWN_BYTES).take_while(|byte| b" \t-".contains(byte)).count();
        let lead = before[..indent].replace('\t', " ")
            + &match &before[indent..] {
                long if long.len() >= MAX_SHOWN_BYTES => "... ".into(),
                // No value has ended yet, so these are the keys that lead to the field.
                keys if !keys.contains([',', '}', ']']) => text::printable(keys).into_owned(),
                // As wide as what it stands for, so that the field keeps its column.
                other => format!("{:width$.width$}", "...", width = other.chars().count()),
            };
        let marked = text::printable(&marked.replace('\t', "  ")).into_owned();
        let line = format!("{lead}{marked}{colon}{closing}{}", if has_more { " ..." } else { "" });
        (line, lead.len()..lead.len() + marked.len())
    }
}
