//! The blanks, comments and line ends around a field. Nothing here searches a whole line, which may be the whole file.

use crate::yaml::Entry;

const BLANKS: [char; 2] = [' ', '\t'];
pub const LINE_ENDS: [char; 2] = ['\n', '\r'];

#[derive(Clone, Copy)]
pub struct Source<'t>(pub &'t str);

impl<'t> Source<'t> {
    /// Where the line starts, if there are only blanks between that and `at`.
    pub fn line_start(self, at: usize) -> Option<usize> {
        let before = self.0.get(..at)?.trim_end_matches(BLANKS);
        (before.is_empty() || before.ends_with(LINE_ENDS)).then_some(before.len())
    }

    /// Where the line ends, if there are only blanks and a comment between `at` and that.
    pub fn line_end(self, at: usize) -> Option<usize> {
        let rest = self.0.get(self.after_blanks(at)..)?;
        let length = if rest.starts_with('#') { rest.find(LINE_ENDS).unwrap_or(rest.len()) } else { 0 };
        let rest = &rest[length..];
        (rest.is_empty() || rest.starts_with(LINE_ENDS)).then_some(self.0.len() - rest.len())
    }

    pub fn after_blanks(self, at: usize) -> usize {
        self.0.len() - self.0.get(at..).unwrap_or_default().trim_start_matches(BLANKS).len()
    }

    /// Where the line before the one that starts at `start` ends.
    pub fn previous_end(self, start: usize) -> usize {
        start.saturating_sub(if self.0[..start].ends_with("\r\n") { 2 } else { 1 })
    }

    /// The line end that is in use around `at`.
    pub fn newline(self, at: usize) -> &'static str {
        let found = self.0[at..].find(LINE_ENDS).map(|length| at + length);
        let found = found.or_else(|| Some(self.previous_end(self.0.rfind(LINE_ENDS)? + 1)));
        let rest = &self.0[found.unwrap_or(at)..];
        ["\r\n", "\r"].into_iter().find(|end| rest.starts_with(end)).unwrap_or("\n")
    }

    /// The start of the comments that are directly above a line and have the same indent.
    pub fn above_comments(self, mut start: usize, indent: &str) -> usize {
        while start > 0 {
            let before = &self.0[..self.previous_end(start)];
            let line = before.rsplit(LINE_ENDS).next().unwrap_or_default();
            if !line.strip_prefix(indent).is_some_and(|rest| rest.starts_with('#')) {
                break;
            }
            start = before.len() - line.len();
        }
        start
    }

    /// The end of the comments that are directly below a line and are indented further than `indent`.
    pub fn below_comments(self, mut end: usize, indent: usize) -> usize {
        while end < self.0.len() {
            let start = end + self.newline(end).len();
            let text = self.after_blanks(start);
            match self.line_end(text).filter(|next| *next > text && text > start + indent) {
                Some(next) => end = next,
                None => break,
            }
        }
        end
    }

    /// Where the comma is that follows `at`, past any comments.
    pub fn comma_after(self, mut at: usize) -> Option<usize> {
        while let Some(end) = self.line_end(at) {
            at = end + 1;
            self.0.get(at..)?;
        }
        Some(self.after_blanks(at)).filter(|at| self.0[*at..].starts_with(','))
    }

    /// Where the colon after a key ends.
    pub fn after_colon(self, entry: &Entry<'_>) -> Option<usize> {
        let at = self.after_blanks(entry.key_span.end);
        self.0[at..].starts_with(':').then_some(at + 1)
    }

    /// Where a field's value ends, without the line ends of a block of text.
    pub fn end_of(self, entry: &Entry<'_>) -> Option<usize> {
        let (span, colon) = (entry.node.span, self.after_colon(entry)?);
        if entry.node.written() == Some("") && entry.node.is_null() {
            return Some(colon);
        }
        let end = self.0.get(..span.end)?.trim_end_matches([' ', '\t', '\n', '\r']).len();
        // The last value of a map in block style may be empty.
        let next = self.after_blanks(end);
        Some(if self.0[next..].starts_with(':') { next + 1 } else { end }.max(colon))
    }

    pub fn slice(self, start: usize, end: usize) -> Option<&'t str> {
        self.0.get(start..end)
    }
}

pub fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(LINE_ENDS))
}
