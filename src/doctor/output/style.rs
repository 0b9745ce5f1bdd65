//! Colours, and the width of a list.

pub const BOLD: &str = "\x1b[1m";
pub const RED: &str = "\x1b[1;31m";
pub const YELLOW: &str = "\x1b[1;33m";
pub const CYAN: &str = "\x1b[36m";
pub const PLAIN: &str = "\x1b[0m";
pub const SEE_JSON: &str = "--format json lists them all";
pub const WIDTH: usize = 120;
