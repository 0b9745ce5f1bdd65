//! Object metadata and Kubernetes' rules for names.

use std::collections::BTreeMap;
use std::fmt;

use k8s_openapi::jiff::Timestamp;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Labels;

pub(super) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Meta {
    pub name: String,
    pub generate_name: String,
    /// Empty for cluster-scoped objects, and in files that leave the namespace to whoever applies them.
    pub namespace: String,
    pub uid: String,
    pub creation_timestamp: Option<String>,
    pub deletion_timestamp: Option<String>,
    pub labels: Labels,
    #[serde(deserialize_with = "without_last_applied")]
    pub annotations: Labels,
    pub owner_references: Vec<Owner>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Owner {
    pub kind: String,
    pub name: String,
    controller: bool,
}

impl Meta {
    /// If another field has the wrong type, this keeps only the name and namespace.
    pub fn from_json(metadata: &serde_json::Value) -> Self {
        let text = |key: &str| metadata[key].as_str().unwrap_or_default().to_owned();
        let only_named = |_| Self { name: text("name"), namespace: text("namespace"), ..Self::default() };
        Self::deserialize(metadata).unwrap_or_else(only_named)
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str)
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations.get(key).map(String::as_str)
    }

    /// The rule ids in its ignore annotation.
    pub fn ignored_rules(&self) -> impl Iterator<Item = &str> + Clone {
        let list = self.annotation(super::keys::IGNORE_ANNOTATION).unwrap_or_default();
        list.split(',').map(str::trim).filter(|id| !id.is_empty())
    }

    /// When it was created, in seconds since 1970.
    pub fn created(&self) -> Option<i64> {
        unix_seconds(self.creation_timestamp.as_deref()?)
    }

    pub fn controller(&self) -> Option<&Owner> {
        self.owner_references.iter().find(|owner| owner.controller)
    }
}

pub fn unix_seconds(timestamp: &str) -> Option<i64> {
    timestamp.parse().ok().map(Timestamp::as_second)
}

/// kubectl keeps a whole copy of the object in one annotation, Secret data included.
fn without_last_applied<'de, D: Deserializer<'de>>(from: D) -> Result<Labels, D::Error> {
    struct Annotations;

    impl<'de> Visitor<'de> for Annotations {
        type Value = BTreeMap<String, String>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map of strings")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut kept = BTreeMap::new();
            while let Some(key) = map.next_key::<String>()? {
                if key == LAST_APPLIED {
                    map.next_value::<IgnoredAny>()?;
                } else {
                    kept.insert(key, map.next_value()?);
                }
            }
            Ok(kept)
        }
    }

    from.deserialize_map(Annotations).map(Labels::from)
}

/// Whether two namespaces may be the same. An empty namespace could turn out to be any namespace.
pub fn same_namespace(a: &str, b: &str) -> bool {
    a == b || a.is_empty() || b.is_empty()
}

pub fn is_dns_label(name: &str) -> bool {
    name.len() <= 63 && is_dns_part(name)
}

pub fn is_dns_subdomain(name: &str) -> bool {
    name.len() <= 253 && name.split('.').all(is_dns_part)
}

fn is_dns_part(part: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    !part.is_empty() && !part.starts_with('-') && !part.ends_with('-') && part.bytes().all(allowed)
}
