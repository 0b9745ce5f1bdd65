//! Which values may be printed.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value;

use super::{Rule, Trait};
use crate::model::{FieldPath, Kind, Step, text};

/// In the form of [`text::folded`].
const STORAGE_SETTINGS: [&str; 16] = [
    "accessmode",
    "accessmodes",
    "allowvolumeexpansion",
    "claimname",
    "destinationpvc",
    "existingclaim",
    "existingclaimname",
    "fsgroup",
    "provisioner",
    "reclaimpolicy",
    "size",
    "sourcepvc",
    "storageclassoverride",
    "volumebindingmode",
    "volumemode",
    "volumesnapshotclassname",
];

pub fn is_storage_setting(path: &FieldPath) -> bool {
    let mut keys = path.keys().rev().map(text::folded);
    let (key, parent) = (keys.next().unwrap_or_default(), keys.next().unwrap_or_default());
    STORAGE_SETTINGS.contains(&key.as_str())
        || key.trim_end_matches("name").ends_with("storageclass")
        || (key == "storage" && parent == "requests")
        || (key == "enabled" && parent.ends_with("persistence"))
}

/// Whether even a finding about this field must not show its value. A password is a common typo for a Secret's name.
pub fn may_be_credential(path: &FieldPath) -> bool {
    let is_in_values = ["values", "valuesContent", "set"].iter().any(|key| path.keys().take(2).eq(["spec", key]));
    let is_risky = |key: &str| {
        let key = text::folded(key);
        ["mountoptions", "substitute", "patch"].contains(&&*key)
            || (key.contains("secret") && !key.ends_with("namespace"))
    };
    !is_storage_setting(path) && (is_in_values || path.keys().any(is_risky))
}

/// Whether a finding may show the field's value. If the key itself is the mistake, its value could be anything.
pub fn shows_value(rule: &Rule, path: &FieldPath, kind: Kind) -> bool {
    // These kinds can have a chart's values, or anything else, at any path.
    let has_values = matches!(kind, Kind::Custom | Kind::ConfigMap | Kind::Secret);
    is_storage_setting(path) || !(rule.has(Trait::AboutKey) || has_values || may_be_credential(path))
}

/// Whether the value has no nested keys. Nested keys could contain anything.
pub fn is_flat(value: &Value) -> bool {
    value.as_array().map_or(!value.is_object(), |items| items.iter().all(Value::is_string))
}

pub const HIDDEN: &str = "***";

/// An entry of a kustomization that should name a file. One wrong indent puts a generator's `key=value` among the file
/// names.
pub fn file_name(entry: &str) -> &str {
    if entry.contains(|c: char| c == '=' || c.is_whitespace()) { HIDDEN } else { entry }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The parts of a chart's output that may be printed. This is an allow list, because a template can encode a secret in
/// ways that no search would find.
#[derive(Clone, Default)]
pub struct PublicText {
    /// Many releases share the words of one chart.
    base: Option<Arc<Self>>,
    words: HashSet<String>,
    /// Values from Secrets, which stay private even if they are made of public words.
    secrets: HashSet<String>,
}

impl PublicText {
    /// All that `base` allows, to which more can be added.
    pub fn extending(base: &Arc<Self>) -> Self {
        Self { base: Some(Arc::clone(base)), words: HashSet::new(), secrets: base.secrets.clone() }
    }

    fn has_word(&self, word: &str) -> bool {
        self.words.contains(word) || self.base.as_ref().is_some_and(|base| base.has_word(word))
    }

    pub fn allow(&mut self, text: &str) {
        for word in words(text) {
            if !self.has_word(word) {
                self.words.insert(word.to_owned());
            }
        }
    }

    pub fn forbid(&mut self, secret: &str) {
        self.secrets.insert(secret.trim().to_owned());
    }

    pub fn allows(&self, text: &str) -> bool {
        text.is_empty() || (self.allows_key(text) && !self.secrets.contains(text.trim()))
    }

    pub fn allows_key(&self, key: &str) -> bool {
        key.chars().all(|c| c.is_alphanumeric() || " -_./:=,${}".contains(c))
            && words(key).all(|word| self.has_word(word))
    }

    pub fn shown<'t>(&self, text: &'t str) -> &'t str {
        if self.allows(text) { text } else { HIDDEN }
    }

    pub fn shown_path(&self, path: &FieldPath) -> FieldPath {
        let shown = |step: &Step| match step {
            Step::Key(key) if !self.allows_key(key) => HIDDEN.into(),
            step => step.clone(),
        };
        FieldPath(path.0.iter().map(shown).collect())
    }
}
