//! Labels and annotations. Objects have a few each, so a sorted list takes a fraction of a tree's memory. The same keys
//! occur on thousands of objects, so equal keys share one string.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use foldhash::HashSet;
use litemap::LiteMap;
use serde::Deserialize;

/// How many keys each thread remembers.
const MAX_SHARED_KEYS: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "BTreeMap<String, String>")]
pub struct Labels(LiteMap<Key, String>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(Arc<String>);

impl From<String> for Key {
    fn from(text: String) -> Self {
        thread_local!(static SHARED: RefCell<HashSet<Key>> = RefCell::default());
        SHARED.with_borrow_mut(|shared| {
            if let Some(key) = shared.get(text.as_str()) {
                return key.clone();
            }
            if shared.len() >= MAX_SHARED_KEYS {
                shared.clear();
            }
            let key = Self(Arc::new(text));
            shared.insert(key.clone());
            key
        })
    }
}

impl Borrow<str> for Key {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl Borrow<String> for Key {
    fn borrow(&self) -> &String {
        &self.0
    }
}

impl From<BTreeMap<String, String>> for Labels {
    fn from(sorted: BTreeMap<String, String>) -> Self {
        let mut entries = Vec::with_capacity(sorted.len());
        entries.extend(sorted.into_iter().map(|(key, value)| (key.into(), value)));
        Self(LiteMap::from_sorted_store_unchecked(entries))
    }
}

impl FromIterator<(String, String)> for Labels {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(entries: I) -> Self {
        BTreeMap::from_iter(entries).into()
    }
}

impl Labels {
    /// Keeps the wanted entries, and frees the memory of the others.
    pub fn keep(&mut self, is_wanted: impl Fn(&str, &str) -> bool) {
        let mut entries = std::mem::take(&mut self.0).into_tuple_vec();
        entries.retain(|(key, value)| is_wanted(&key.0, value));
        entries.shrink_to_fit();
        self.0 = LiteMap::from_sorted_store_unchecked(entries);
    }

    pub fn iter(&self) -> <&Self as IntoIterator>::IntoIter {
        self.into_iter()
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> + Clone {
        self.iter().map(|(key, _)| key)
    }

    pub fn entry(&mut self, key: String) -> litemap::Entry<'_, Key, String, Vec<(Key, String)>> {
        self.0.entry(key.into())
    }
}

impl Deref for Labels {
    type Target = LiteMap<Key, String>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Labels {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<'a> IntoIterator for &'a Labels {
    type Item = (&'a String, &'a String);
    type IntoIter = std::iter::Map<std::slice::Iter<'a, (Key, String)>, fn(&'a (Key, String)) -> Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.as_slice().iter().map(|(key, value)| (&*key.0, value))
    }
}
