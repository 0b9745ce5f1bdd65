//! Helm's `--set`. Flux also uses it for a `targetPath` and its value, as `PATH=VALUE`.

use crate::prelude::*;

#[derive(Debug, PartialEq)]
pub enum SyntaxError {
    Comma,
    List,
}

/// All the assignments. After a comma, the text continues with another `PATH=VALUE`.
pub fn assignments(target: FieldPath, text: &str) -> Result<Vec<(FieldPath, Value)>, SyntaxError> {
    let is_quoted = ['"', '\''].iter().any(|quote| text.starts_with(*quote) && text.ends_with(*quote));
    parse(target, if is_quoted { text.trim_matches(['"', '\'']) } else { text }, is_quoted)
}

/// What follows the first `=` of a `--set`, or with `is_text` of a `--set-string`.
pub fn parse(mut target: FieldPath, mut rest: &str, is_text: bool) -> Result<Vec<(FieldPath, Value)>, SyntaxError> {
    let scalar = |word: String| if is_text { word.into() } else { typed(word) };
    let mut all = Vec::new();
    loop {
        let is_list = rest.starts_with('{');
        let value = if is_list {
            rest = &rest[1..];
            let mut items = Vec::new();
            loop {
                let (word, stop) = take_until(&mut rest, &[',', '}']);
                items.push(scalar(word));
                if stop.ok_or(SyntaxError::List)? == '}' {
                    break;
                }
            }
            rest = rest.strip_prefix(',').unwrap_or(rest);
            items.into()
        } else {
            scalar(take_until(&mut rest, &[',']).0)
        };
        all.push((target, value));
        if rest.is_empty() {
            return Ok(all);
        }
        let next = rest.split_once('=').filter(|(path, _)| !path.replace("\\,", "").contains(','));
        let error = if is_list { SyntaxError::List } else { SyntaxError::Comma };
        (target, rest) = next.and_then(|(path, rest)| Some((FieldPath::from_helm_set(path)?, rest))).ok_or(error)?;
    }
}

/// A backslash escapes the next character.
fn take_until(rest: &mut &str, stops: &[char]) -> (String, Option<char>) {
    let (mut chars, mut word) = (rest.chars(), String::new());
    let stop = loop {
        match chars.next() {
            Some('\\') => word.extend(chars.next()),
            Some(c) if !stops.contains(&c) => word.push(c),
            stop => break stop,
        }
    };
    *rest = chars.as_str();
    (word, stop)
}

pub fn typed(word: String) -> Value {
    match word.to_lowercase().as_str() {
        "true" => true.into(),
        "false" => false.into(),
        "null" => Value::Null,
        _ => {
            word.parse::<i64>().ok().filter(|_| word == "0" || !word.starts_with('0')).map_or(word.into(), Value::from)
        }
    }
}
