//! From a field's place in a text to the location of a finding.

use crate::rules::Location;
use crate::yaml::{Cursor, FieldSpan};

/// `cursor` must not be past the field.
pub fn of(file: &str, cursor: &mut Cursor<'_>, span: FieldSpan, shows_value: bool) -> Option<Box<Location>> {
    let position = cursor.advance_to(span.key.start);
    let (excerpt, marked) = cursor.excerpt(span, shows_value);
    Some(Box::new(Location { file: file.into(), line: position.line, column: position.column, excerpt, marked }))
}
