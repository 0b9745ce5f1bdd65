//! Rules that need a file's own text or a chart, so that `check` runs them itself.

use super::Rule;

pub const RULES: &[&Rule] = &[];
