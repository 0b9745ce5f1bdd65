//! What stands, from pass to pass. Rules are silent about what could not be read, and silence is not a cure.

use super::notice::Notice;
use crate::prelude::*;

/// Names of kinds.
pub type Unread = BTreeSet<&'static str>;

#[derive(Default)]
pub struct Ledger {
    /// Each with what the pass that last found it could not read.
    entries: Vec<(Notice, Arc<Unread>)>,
    never_read: Option<Unread>,
}

impl Ledger {
    /// A notice that is no longer found goes if this pass has read all that its own did, or if its object is gone.
    pub fn update(&mut self, find: impl FnOnce() -> Vec<Notice>, unread: Unread, is_gone: impl Fn(&Notice) -> bool) {
        let roots_before = self.roots();
        let before: HashSet<_> = self.notices().map(|notice| notice.digest).collect();
        // The old notices go before the new ones are made, as they take most of the memory.
        self.entries.retain(|(notice, then)| !unread.is_subset(then) && !is_gone(notice));
        let (mut found, mut ids) = (find(), HashSet::new());
        found.retain(|notice| ids.insert(notice.id));
        let now: HashSet<_> = found.iter().map(|notice| notice.digest).collect();
        self.entries.retain(|(notice, _)| !now.contains(&notice.digest));

        // What a pass with less to go on says of the same object is a poorer account of the same fault.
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

    /// What no pass of this process could read.
    pub fn never_read(&self) -> Unread {
        self.never_read.clone().unwrap_or_default()
    }

    fn roots(&self) -> BTreeSet<(ObjectRef, &'static str)> {
        self.notices().filter(|notice| notice.is_root()).map(|notice| (notice.object.clone(), notice.rule)).collect()
    }
}
