//! Objects that rules look up but never check.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Meta;

/// An object of which only the metadata matters.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Named {
    pub metadata: Meta,
}

/// A Secret or ConfigMap: its keys, and never its values.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct KeyedData {
    pub metadata: Meta,
    data: BTreeMap<String, IgnoredAny>,
    string_data: BTreeMap<String, IgnoredAny>,
    binary_data: BTreeMap<String, IgnoredAny>,
}

impl KeyedData {
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.data.keys().chain(self.string_data.keys()).map(String::as_str)
    }

    /// A volume reads `binaryData` too, and Flux does not.
    pub fn has_mountable(&self, key: &str) -> bool {
        [&self.data, &self.string_data, &self.binary_data].iter().any(|keys| keys.contains_key(key))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AttributesClass {
    pub metadata: Meta,
    pub driver_name: String,
}
