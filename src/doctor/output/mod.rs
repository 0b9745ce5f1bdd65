//! A diagnosis, for people and for programs.

mod json;
mod text;

pub use json::write_json;
pub use text::{write_problems, write_text};
