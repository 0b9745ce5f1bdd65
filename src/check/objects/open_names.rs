//! Names and namespaces in files, which may be left out or still have variables.

use std::hash::Hash;

use crate::model::Meta;
use crate::prelude::*;

pub fn is_open(namespace: &str) -> bool {
    namespace.is_empty() || is_placeholder(namespace)
}

/// The namespaces of some objects that share a name.
#[derive(Default)]
pub struct Namespaces {
    definite: HashSet<String>,
    has_open: bool,
}

impl Namespaces {
    pub fn by_key<'a, K: Hash + Eq>(objects: impl IntoIterator<Item = (K, &'a str)>) -> HashMap<K, Self> {
        let mut all = HashMap::<K, Self>::new();
        for (key, namespace) in objects {
            let namespaces = all.entry(key).or_default();
            namespaces.has_open |= is_open(namespace);
            namespaces.definite.insert(namespace.to_owned());
        }
        all
    }

    pub fn may_include(&self, namespace: &str) -> bool {
        self.has_open || is_open(namespace) || self.definite.contains(namespace)
    }
}

/// The names that an object's name with a variable in it could become.
#[derive(PartialEq, Eq, Hash)]
pub struct NamePattern<'a> {
    pub namespace: &'a str,
    prefix: &'a str,
    suffix: &'a str,
}

impl<'a> NamePattern<'a> {
    pub fn of(meta: &'a Meta) -> Option<Self> {
        let name = Some(meta.name.as_str()).filter(|name| is_placeholder(name))?;
        // A name has no capitals or underscores, so those belong to a variable such as `$APP_1`.
        let is_literal = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.".contains(c);
        let prefix = name.split(|c| !is_literal(c)).next()?;
        let tail = name.rsplit(|c| !is_literal(c)).next()?;
        let is_closed = name.strip_suffix(tail)?.ends_with(['}', ')']);
        let suffix = if is_closed { tail } else { tail.trim_start_matches(|c: char| c.is_ascii_alphanumeric()) };
        Some(Self { namespace: &meta.namespace, prefix, suffix })
    }

    /// Whether both could become one name.
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.prefix.starts_with(other.prefix) || other.prefix.starts_with(self.prefix))
            && (self.suffix.ends_with(other.suffix) || other.suffix.ends_with(self.suffix))
    }

    pub fn matches(&self, name: &str) -> bool {
        name.strip_prefix(self.prefix).is_some_and(|rest| rest.ends_with(self.suffix))
    }
}
