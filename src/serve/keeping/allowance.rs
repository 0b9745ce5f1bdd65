//! `--keep-deleted-max-size`: how much a namespace has kept, with the deletions that are under way.

use std::sync::MutexGuard;

use crate::prelude::*;
use crate::serve::admission::Cached;
use crate::serve::cache::Cache;

/// The namespace and the bytes of each PV whose mark the cache may not show yet.
#[derive(Default)]
pub struct Allowance(Mutex<HashMap<String, (String, i128)>>);

/// Counts a PV until it is dropped.
pub struct Share<'a>(&'a Allowance, String);

impl Allowance {
    /// `None` if the namespace has no room. While the watch is down, only the deletions under way count.
    pub fn take(&self, volume: &Volume, namespace: &str, policy: &KeepPolicy, cache: &Cache) -> Option<Share<'_>> {
        let (name, mut under_way) = (&volume.metadata.name, self.under_way());
        under_way.remove(name);
        let mut bytes = under_way.values().filter(|(own, _)| own == namespace).map(|(_, bytes)| bytes).sum();
        if let Cached::Current(kept) = cache.ask(&Query::new(Kind::PersistentVolume, Filter::KeptFor, "", namespace)) {
            let is_other = |kept: &&Volume| kept.metadata.name != *name && !under_way.contains_key(&kept.metadata.name);
            bytes += kept.iter::<Volume>().filter(is_other).map(Volume::bytes).sum::<i128>();
        }
        if policy.is_exceeded(bytes, volume) {
            return None;
        }
        under_way.insert(name.clone(), (namespace.to_owned(), volume.bytes()));
        Some(Share(self, name.clone()))
    }

    fn under_way(&self) -> MutexGuard<'_, HashMap<String, (String, i128)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        self.0.under_way().remove(&self.1);
    }
}
