//! Cuts a large text between its documents, so that all cores can read it.

use memchr::memmem;

use super::node::Span;

/// Small enough to keep every core busy, and for the parser to need no thread of its own.
const PIECE: usize = 64 << 10;

/// Some whole documents of a text.
#[derive(Clone, Copy)]
pub struct Piece(pub(super) Span);

pub fn pieces(text: &str) -> Vec<Piece> {
    cut(text, PIECE)
}

/// One piece for each document.
pub fn smallest_pieces(text: &str) -> Vec<Piece> {
    cut(text, 0)
}

/// A line that starts with `---` and a blank begins a document wherever it stands, or else is an error.
fn cut(text: &str, least_bytes: usize) -> Vec<Piece> {
    let (bytes, mut pieces, mut start) = (text.as_bytes(), Vec::new(), 0);
    while start < bytes.len() {
        let from = bytes.len().min(start + least_bytes);
        let mut lines = memmem::find_iter(&bytes[from..], "\n---").map(|found| from + found + 1);
        let is_marker = |line: &usize| matches!(bytes.get(line + 3), Some(b' ' | b'\t' | b'\r' | b'\n'));
        let end = lines.find(is_marker).unwrap_or(bytes.len());
        pieces.push(Piece(Span { start, end }));
        start = end;
    }
    pieces
}
