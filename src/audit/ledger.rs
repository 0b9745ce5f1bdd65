//! The notices that stay from pass to pass. Rules say nothing about objects that could not be read, so a missing
//! finding does not mean that the problem is fixed.

use super::notice::Notice;
use crate::prelude::*;

/// Names of kinds.
pub type Unread = BTreeSet<&'static str>;

#[derive(Default)]
pub struct Ledger {
    /// Each notice, with the kinds that were unreadable in the pass that last found it.
    entries: Vec<(Notice, Arc<Unread>)>,
    never_read: Option<Unread>,
}

impl Ledger {
    /// Removes a notice that this pass does not find, but only if this pass read everything that the notice's pass
    /// read, or if the notice's object was deleted.
    pub fn update(&mut self, find: impl FnOnce() -> Vec<Notice>, unread: Unread, is_gone: impl Fn(&Notice) -> bool) {
        let roots_before = self.roots();
        let before: HashSet<_> = self.notices().map(|notice| notice.digest).collect();
        // Drop the old notices before building the new ones, because notices take most of the memory.
        self.entries.retain(|(notice, then)| !unread.is_subset(then) && !is_gone(notice));
        let (mut found, mut ids) = (find(), HashSet::new());
        found.retain(|notice| ids.insert(notice.id));
        let now: HashSet<_> = found.iter().map(|notice| notice.digest).collect();
        self.entries.retain(|(notice, _)| !now.contains(&notice.digest));

        // If a pass could read less, its new notice on the same object is a poorer description of the same fault.
        let mut held = HashMap::new();
        for notice in self.notices() {
            let severity = held.entry(&notice.object).or_insert(notice.severity);
            *severity = notice.severity.max(*severity);
        }
        found.retain(|notice| before.contains(&notice.digest) || held.get(&notice.object) < Some(&notice.severity));
        let replaced: HashSet<_> = found.iter().map(|notice| notice.id).collect();
        self.entries.retain(|(notice, _)| !replaced.contains(&notice.id));

        self.never_read = Some(self.never_read.as_ref().map_or_else(|| unread.clone(), |never| never & &unread));
        let unread = Arc::new(unread);
        self.entries.extend(found.into_iter().map(|notice| (notice, Arc::clone(&unread))));

        let roots = self.roots();
        roots.difference(&roots_before).for_each(|(object, rule)| tracing::info!(%object, rule, "found"));
        roots_before.difference(&roots).for_each(|(object, rule)| tracing::info!(%object, rule, "cleared"));
    }

    pub fn notices(&self) -> impl Iterator<Item = &Notice> {
        self.entries.iter().map(|(notice, _)| notice)
    }

    /// The kinds that no pass of this process could read.
    pub fn never_read(&self) -> Unread {
        self.never_read.clone().unwrap_or_default()
    }

    fn roots(&self) -> BTreeSet<(ObjectRef, &'static str)> {
        self.notices().filter(|notice| notice.is_root()).map(|notice| (notice.object.clone(), notice.rule)).collect()
    }
}
