//! Fields of YAML that is itself a text in a document, as a chart's values are in a ConfigMap.

use super::node::{FieldSpan, Node, Span};
use super::parse::single;
use crate::model::FieldPath;

impl Node<'_> {
    /// Like [`Self::span_of`], but the path may go on into a block of text. `source` is the file of this document.
    pub fn span_through_text(&self, path: &FieldPath, source: &str) -> FieldSpan {
        let inside = (1..path.0.len()).find_map(|length| {
            let text = self.at(&FieldPath(path.0[..length].to_vec())).filter(|node| node.written().is_some())?;
            // With its indentation, a literal block reads the same where it stands.
            let start = source.get(..text.span.start)?.trim_end_matches(' ').len();
            let (block, rest) =
                (single(source.get(start..text.span.end)?).ok()??, FieldPath(path.0[length..].to_vec()));
            let FieldSpan { key, value_end } = block.at(&rest).map(|_| block.span_of(&rest))?;
            let key = Span { start: start + key.start, end: start + key.end };
            Some(FieldSpan { key, value_end: value_end.map(|end| start + end) })
        });
        inside.unwrap_or_else(|| self.span_of(path))
    }
}
