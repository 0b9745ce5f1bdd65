//! YAML for other programs to read.

use serde_json::Value;

/// JSON is YAML once the characters that YAML forbids or folds are escaped too.
pub fn from_json(values: &Value) -> String {
    let escape = |c: char| match c {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.into(),
    };
    values.to_string().chars().map(escape).collect()
}
