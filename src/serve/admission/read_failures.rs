//! Distinguishes a short failure, which callers can wait out, from an outage, which must not block them.

use crate::prelude::*;

const OUTAGE_AFTER: Duration = Duration::from_secs(15);
/// Failures further apart than this are not one run. It is longer than the pause between a caller's or a watch's
/// attempts.
const GAP: Duration = Duration::from_secs(10);

/// For each kind, the first and the last of an unbroken run of failures.
#[derive(Default)]
pub struct ReadFailures(BTreeMap<Kind, (Instant, Instant)>);

impl ReadFailures {
    /// Call this only when the API server is known to be up, because it called us or rejected our request. Its own
    /// downtime must not count, or we would admit all the first PVCs after it restarts.
    pub fn note_failure(&mut self, kind: Kind, now: Instant) {
        self.0.insert(kind, (self.since(kind, now).unwrap_or(now), now));
    }

    pub fn note_success(&mut self, kind: Kind) {
        self.0.remove(&kind);
    }

    pub fn is_outage(&self, kind: Kind, now: Instant) -> bool {
        self.since(kind, now).is_some_and(|since| now - since >= OUTAGE_AFTER)
    }

    pub fn failing(&self, now: Instant) -> Vec<Kind> {
        self.0.keys().copied().filter(|kind| self.since(*kind, now).is_some()).collect()
    }

    fn since(&self, kind: Kind, now: Instant) -> Option<Instant> {
        self.0.get(&kind).filter(|(_, last)| now - *last < GAP).map(|(first, _)| *first)
    }
}
