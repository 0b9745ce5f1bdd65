//! Telling an unrendered template from a file with a syntax error.

use crate::yaml::{Cursor, Error};

/// Whether the text fails to parse because of template syntax, and not because of a typo.
pub fn explains(error: &Error, text: &str) -> bool {
    let mut cursor = Cursor::new(text);
    cursor.advance_to(error.offset);
    let is_directive = |line: &str| {
        let line = line.trim();
        line.starts_with("{{") || line.starts_with("{%") || (line.starts_with("${") && !line.contains(": "))
    };
    let before = &text[..text.floor_char_boundary(error.offset)];
    let line = cursor.line();
    // A variable breaks only a flow collection. Anywhere else it is a plain word.
    let breaks_flow = line.split_once("${").is_some_and(|(lead, _)| lead.contains(['{', '[']) && !is_quoted(lead));
    let breaks_line = line.split_once("{{").is_some_and(|(lead, rest)| {
        !is_quoted(lead) || rest.split("}}").next().is_some_and(|action| action.contains(['"', '\'']))
    });
    breaks_flow || breaks_line || is_directive(line) || before.lines().any(is_directive)
}

/// Whether what follows this start of a line is inside quotes or a comment.
fn is_quoted(lead: &str) -> bool {
    lead.contains('#') || ['"', '\''].iter().any(|quote| lead.matches(*quote).count() % 2 == 1)
}
