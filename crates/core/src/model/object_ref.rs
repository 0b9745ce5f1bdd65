//! The identity of an object, which need not exist.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Kind, Meta, text};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ObjectRef {
    pub kind: Kind,
    /// Empty for a cluster-scoped object.
    pub namespace: String,
    pub name: String,
}

impl ObjectRef {
    pub fn new(kind: Kind, namespace: &str, name: &str) -> Self {
        Self { kind, namespace: namespace.to_owned(), name: name.to_owned() }
    }

    pub fn of(kind: Kind, meta: &Meta) -> Self {
        Self::new(kind, &meta.namespace, &meta.name)
    }

    pub fn class(name: &str) -> Self {
        Self::new(Kind::StorageClass, "", name)
    }
}

/// `StorageClass "gp2"`, `PersistentVolumeClaim "shop/data"`.
impl fmt::Display for ObjectRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::object(self.kind.name(), &self.namespace, &self.name))
    }
}
