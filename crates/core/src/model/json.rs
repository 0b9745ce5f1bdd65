//! Reading JSON values whose shape is not known.

use std::borrow::Cow;

use serde_json::Value;

/// The items of a list. Any other value has no items.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The value and everything in it, in order. Each comes with its key, or with the key of the list that it is in.
pub fn descendants(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let mut pending = vec![("", value)];
    std::iter::from_fn(move || {
        let (key, value) = pending.pop()?;
        pending.extend(items(value).iter().rev().map(|item| (key, item)));
        pending.extend(value.as_object().into_iter().flatten().rev().map(|(key, value)| (key.as_str(), value)));
        Some((key, value))
    })
}

/// Each string and number in the value.
pub fn texts(value: &Value) -> impl Iterator<Item = Cow<'_, str>> {
    descendants(value)
        .filter_map(|(_, it)| it.as_str().map(Cow::from).or(it.as_number().map(|it| it.to_string().into())))
}
