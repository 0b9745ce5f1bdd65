//! A diagnosis, for people and for programs.

mod cause;
mod json;
mod style;
mod summary;
mod text;

pub use json::write_json;
pub use text::{write_brief, write_problems, write_text};
