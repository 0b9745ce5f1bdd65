//! Compares values with the keys and types that the chart knows. If the chart leaves any doubt, nothing is reported.

use serde_json::Map;

use super::keys::{Key, Keys};
use crate::check::objects::installs::Declared;
use crate::prelude::*;
use crate::rules::files::{chart_unknown_value, chart_value_type};
use crate::rules::shared::cautions;

/// Looking for a key's new place reads the whole chart, so we do it only for the first findings.
const MAX_SEARCHES: usize = 100;
#[rustfmt::skip]
const STORAGE_WORDS: [&str; 13] = [
    "persist", "storage", "volume", "pvc", "claim", "fsgroup", "mountpath", "subpath", "hostpath", "accessmode", "backup",
    "snapshot", "size",
];

/// Returns two lists. The second has the findings on unread values that are neither typos nor about storage. Most
/// releases have some, left from an earlier chart. The first has all other findings. The paths are relative to the
/// values. `shown` gives a path as a message may print it.
pub fn findings(
    declared: &Declared,
    given: &Value,
    keys: &Keys<'_>,
    shown: &dyn Fn(&FieldPath) -> FieldPath,
) -> (Vec<Finding>, Vec<Finding>) {
    let (path, findings, idle) = Default::default();
    let mut comparison = Comparison { declared, given, keys, shown, path, findings, idle };
    if let Value::Object(map) = &*declared.install.values.merged {
        comparison.map(map, &keys.root, Visibility::Full);
    }
    (comparison.findings, comparison.idle)
}

/// How much we can see of what templates read in a map.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Visibility {
    Full,
    /// The chart's values are passed around, so any name in its templates may be one of these keys.
    Names,
    None,
}

struct Comparison<'k, 'c> {
    declared: &'k Declared,
    /// The values without the chart's own.
    given: &'k Value,
    keys: &'k Keys<'c>,
    shown: &'k dyn Fn(&FieldPath) -> FieldPath,
    path: FieldPath,
    findings: Vec<Finding>,
    idle: Vec<Finding>,
}

impl Comparison<'_, '_> {
    fn map(&mut self, map: &Map<String, Value>, parent: &Key<'_>, inherited: Visibility) {
        let visibility = inherited.max(match parent.used.whole {
            true if parent.is_root && !parent.used.dumped => Visibility::Names,
            true => Visibility::None,
            false => Visibility::Full,
        });
        for (name, value) in map.iter().filter(|(_, value)| !value.is_null()) {
            self.path.0.push(name.into());
            match parent.children.get(name.as_str()) {
                None => self.unknown(name, map, parent, visibility),
                Some(key) => {
                    let is_untraced =
                        visibility == Visibility::Names && self.keys.untraced_whole.contains(name.as_str());
                    if self.path.find_in(self.given).is_some() {
                        self.conflict(name, value, key, visibility == Visibility::None || is_untraced);
                    }
                    if let Value::Object(inner) = value {
                        self.map(inner, key, if is_untraced { Visibility::None } else { visibility });
                    }
                }
            }
            self.path.0.pop();
        }
    }

    fn unknown(&mut self, name: &str, siblings: &Map<String, Value>, parent: &Key<'_>, visibility: Visibility) {
        if self.declared.is_for_anchors(name, &self.path) || text::is_placeholder(name) {
            return;
        }
        let nearest = text::near_miss(name, parent.children.keys().copied());
        let has_defaults =
            parent.is_root || parent.default.and_then(Value::as_object).is_some_and(|map| !map.is_empty());
        let is_unread = match visibility {
            Visibility::Full => parent.is_read && (has_defaults || nearest.is_some()),
            Visibility::Names => parent.is_read && has_defaults && !self.keys.untraced.contains(name),
            Visibility::None => false,
        };
        let given =
            FieldPath(self.path.0[..self.path.0.len() - 1].to_vec()).find_in(self.given).and_then(Value::as_object);
        let written = given.filter(|given| given.contains_key(name)).unwrap_or(siblings);
        let is_typo = nearest.is_some_and(|known| {
            let is_named =
                parent.children.get(known).is_some_and(|key| key.is_read) || self.keys.untraced.contains(known);
            is_one_typo(name, known)
                && (is_named || is_beyond_doubt(name, known))
                && !written.contains_key(known)
                && !self.keys.names.contains(name)
        });
        if !is_unread && !is_typo {
            return;
        }
        let moved = (self.findings.len() + self.idle.len() < MAX_SEARCHES).then(|| self.keys.root.find(name)).flatten();
        let fix = match (nearest, &moved) {
            (Some(nearest), _) => format!("Write {}.", text::yaml(nearest)),
            (None, Some(moved)) => {
                format!("Remove it, or move it: the chart has a key {}.", quoted(&moved.join(".")))
            }
            (None, None) => format!(
                "Remove it, or see the chart's upgrade notes for what replaced it. Keys here include {}.",
                text::listed(parent.children.keys().copied())
            ),
        };
        let message = format!(
            "The chart has no value {}, so setting it has no effect.{}",
            (self.shown)(&self.path),
            text::did_you_mean(nearest)
        );
        // If the chart has no such key anywhere, the whole section is more likely for another chart that gets the same
        // file.
        let inside =
            siblings.get(name).filter(|_| moved.is_some()).into_iter().flat_map(json::descendants).map(|(key, _)| key);
        let is_storage =
            self.path.keys().chain(inside).any(|key| STORAGE_WORDS.iter().any(|it| text::folded(key).contains(it)));
        let into = if is_storage || nearest.is_some() { &mut self.findings } else { &mut self.idle };
        let mut out = Findings::new(&chart_unknown_value::RULE, into);
        let finding = out.warn(self.path.clone(), message, fix);
        finding.fix.alternatives.extend(is_storage.then(|| cautions::KEEP_RELEASE.into()));
    }

    fn conflict(&mut self, name: &str, value: &Value, key: &Key<'_>, is_passed_on: bool) {
        let Some(default) = key.default.filter(|_| !key.is_typed) else { return };
        if value.as_str().is_some_and(|text| text.is_empty() || text::is_placeholder(text)) {
            return;
        }
        let is_rigid = !key.used.any_type && !is_passed_on;
        let has_fields = key.children.values().any(|child| child.is_read);
        let lower = name.to_lowercase();
        let counts = lower == "port" || ["replicas", "count", "seconds"].iter().any(|end| lower.ends_with(end));
        let conflicts = match (default, value) {
            (Value::Bool(_), Value::String(word)) => {
                let is_switch = (key.used.tested || name == "enabled") && !key.used.any_type;
                is_switch && text::intent(word).map_or(name == "enabled" && word != "-" && word != "auto", |on| !on)
            }
            (Value::Number(_), Value::String(word)) => {
                counts && !key.used.any_type && !word.contains(|c: char| c.is_ascii_digit())
            }
            (Value::Number(_), Value::Bool(_)) => counts && is_rigid,
            (Value::Bool(_) | Value::Number(_) | Value::String(_), Value::Object(_) | Value::Array(_)) => {
                let is_plain = is_rigid && key.is_read && !key.used.dumped && *default != "";
                !has_fields && (is_plain || name == "enabled" || (counts && default.is_number()))
            }
            (Value::Object(_), Value::Object(_)) | (Value::Array(_), Value::Array(_)) => false,
            // `false` is a common way to turn a whole section off.
            (Value::Object(_) | Value::Array(_), Value::Bool(false)) => false,
            (Value::Object(map), _) if has_fields && !map.is_empty() => is_rigid || key.is_root,
            // Charts often write `{}` for an empty list, and the reverse.
            (Value::Object(map), Value::Array(_)) => is_rigid && key.is_read && !map.is_empty(),
            (Value::Array(items), Value::Object(_)) => is_rigid && key.is_read && !has_fields && !items.is_empty(),
            (Value::Object(_) | Value::Array(_), _) => is_rigid && key.used.dumped,
            _ => false,
        };
        if conflicts {
            let effect = match (default, value) {
                (Value::Bool(_), Value::String(_)) => " A template treats any non-empty string as true.",
                _ => "",
            };
            let (actual, expected) = (type_name(value), type_name(default));
            Findings::new(&chart_value_type::RULE, &mut self.findings).warn(
                self.path.clone(),
                format!("The value {} is {actual}, where the chart has {expected}.{effect}", (self.shown)(&self.path)),
                match default {
                    Value::Bool(_) => "Write true or false, without quotes.".into(),
                    Value::Object(map) if !map.is_empty() => {
                        format!("Make it a map. Its keys include {}.", text::listed(map.keys().map(String::as_str)))
                    }
                    _ => format!("Make it {expected}."),
                },
            );
        }
    }
}

fn is_one_typo(name: &str, known: &str) -> bool {
    name.chars().all(|c| c.is_ascii_alphabetic())
        && strsim::osa_distance(&name.to_lowercase(), &known.to_lowercase()) <= 1
}

/// Whether the name must be a typo. A plural or a different letter case could be a valid sibling in a free-form map.
fn is_beyond_doubt(name: &str, known: &str) -> bool {
    let is_swap = strsim::levenshtein(name, known) == 2 && strsim::osa_distance(name, known) == 1;
    let is_inside_long_name =
        known.len() >= 12 && name.len() != known.len() && name.chars().last() == known.chars().last();
    (is_swap && known.len() >= 5) || is_inside_long_name
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
    }
}
