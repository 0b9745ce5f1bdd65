//! The address of a field inside an object.

use std::borrow::Cow;
use std::fmt;

use serde_json::{Value, json};

use super::text;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FieldPath(pub Vec<Step>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Key(Cow<'static, str>),
    Index(usize),
}

/// `path!["spec", "dependsOn", index]`. Keys from input go in as a `String` or `&String`.
#[macro_export]
macro_rules! path {
    ($($step:expr),*) => { $crate::model::FieldPath(vec![$($crate::model::Step::from($step)),*]) };
}

impl FieldPath {
    pub fn join(&self, rest: Self) -> Self {
        Self(self.0.iter().cloned().chain(rest.0).collect())
    }

    pub fn parameter(key: &str) -> Self {
        path!["parameters", key.to_owned()]
    }

    /// A path as Helm's `--set` and Flux's `targetPath` take it, such as `a.b\.c[0]`.
    pub fn from_helm_set(text: &str) -> Option<Self> {
        // Helm's own limits.
        const MAX_INDEX: usize = 65_536;
        const MAX_STEPS: usize = 30;
        let mut steps = Vec::new();
        for part in text.replace("\\.", "\0").split('.') {
            let mut pieces = part.split('[');
            steps.push(Step::from(pieces.next().filter(|key| !key.is_empty())?.replace('\0', ".").replace('\\', "")));
            for index in pieces {
                steps.push(Step::Index(index.strip_suffix(']')?.parse().ok().filter(|index| *index <= MAX_INDEX)?));
            }
        }
        (steps.len() <= MAX_STEPS).then_some(Self(steps))
    }

    /// The path's keys, without its list indexes.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.0.iter().filter_map(|step| if let Step::Key(key) = step { Some(&**key) } else { None })
    }

    pub fn find_in<'v>(&self, root: &'v Value) -> Option<&'v Value> {
        self.0.iter().try_fold(root, |value, step| match step {
            Step::Key(key) => value.get(&**key),
            Step::Index(index) => value.get(index),
        })
    }

    /// The value at this path. It is created if it is missing.
    pub fn slot_in<'v>(&self, root: &'v mut Value) -> &'v mut Value {
        self.0.iter().fold(root, |value, step| match step {
            Step::Key(key) => {
                if !value.is_object() {
                    *value = json!({});
                }
                &mut value[&**key]
            }
            Step::Index(index) => {
                let mut items = if let Value::Array(items) = value.take() { items } else { Vec::new() };
                items.resize(items.len().max(index + 1), Value::Null);
                *value = items.into();
                &mut value[*index]
            }
        })
    }

    /// As a JSON Pointer.
    pub fn pointer(&self) -> String {
        let step = |step: &Step| match step {
            Step::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
            Step::Index(index) => format!("/{index}"),
        };
        self.0.iter().map(step).collect()
    }

    pub fn starts_with(&self, key: &str) -> bool {
        matches!(self.0.first(), Some(Step::Key(first)) if first == key)
    }
}

impl From<&'static str> for Step {
    fn from(key: &'static str) -> Self {
        Self::Key(key.into())
    }
}

impl From<String> for Step {
    fn from(key: String) -> Self {
        Self::Key(key.into())
    }
}

impl From<&String> for Step {
    fn from(key: &String) -> Self {
        key.clone().into()
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Index(index) => write!(f, "[{index}]")?,
                Step::Key(key) if !plain(key) => write!(f, "[{}]", text::quoted(key))?,
                Step::Key(key) if position == 0 => f.write_str(key)?,
                Step::Key(key) => write!(f, ".{key}")?,
            }
        }
        Ok(())
    }
}
