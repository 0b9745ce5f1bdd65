//! New keys and values, quoted like the text that they replace or that is beside them.

use serde_json::Value as Json;

use crate::model::text;
use crate::yaml::{self, Scalar};

/// On one line, and valid in block and flow style. It is JSON if `model` starts with a double quote.
pub fn value(value: &Json, model: &str) -> String {
    match value {
        Json::String(text) => string(text, model),
        Json::Array(items) => {
            format!("[{}]", items.iter().map(|item| self::value(item, model)).collect::<Vec<_>>().join(", "))
        }
        other => yaml::from_json(other),
    }
}

pub fn string(text: &str, model: &str) -> String {
    let is_size = text.ends_with('i') && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '.');
    let is_plain = Scalar::of_plain(text) == Scalar::Text && (is_size || text::yaml(text) == text);
    match model.chars().next() {
        Some('\'') if text.chars().all(|c| c.is_ascii_graphic() || c == ' ') => {
            format!("'{}'", text.replace('\'', "''"))
        }
        quote if quote != Some('"') && is_plain => text.into(),
        _ => yaml::from_json(&text.into()),
    }
}
