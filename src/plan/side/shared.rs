//! What must be known of both sides to read either.

use super::item::Key;
use crate::prelude::*;

pub struct Shared<'a> {
    /// For each object that plain files define in several folders, the name that we use for each folder.
    pub(super) folders: HashMap<Key, HashMap<PathBuf, PathBuf>>,
    /// The texts of the files that both sides have in one place. They need not be parsed again.
    pub unchanged: HashSet<&'a str>,
    /// The StatefulSets whose manifest sets `replicas` on the old side. They do not keep the number that they have in
    /// the cluster.
    pub scaled_by_files: HashSet<ObjectRef>,
}

impl Shared<'_> {
    /// Empty for an object that is defined once.
    pub fn folder(&self, key: &Key, own: impl FnOnce() -> Option<PathBuf>) -> PathBuf {
        self.folders.get(key).and_then(|names| names.get(&own()?).cloned()).unwrap_or_default()
    }
}
