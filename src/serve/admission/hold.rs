//! Holding a PVC without a StorageClass: we answer 429, so that the caller sends the PVC again.
//!
//! Go clients retry a request ten times, so the hold is the sum of ten Retry-After values. They grow from one second by
//! a constant factor. So the wait is short if a default class appears soon, and still long enough if it appears late.

use super::Outcome;
use crate::cluster::gate_protocol::GENERATED_SUFFIX;
use crate::prelude::*;

const RETRIES: i32 = 10;
const MAX_REMEMBERED: usize = 10_000;
/// How long after its hold a PVC is remembered, for a last attempt that comes late.
const LINGER: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wait {
    /// Since this replica first saw the PVC.
    pub so_far: Duration,
    pub limit: Duration,
}

impl Wait {
    /// The seconds until the next attempt. `None`: the hold is over.
    pub fn retry_after(self) -> Option<u32> {
        let (so_far, limit) = (self.so_far.as_secs_f64(), self.limit.as_secs_f64());
        let elapsed_after = |factor: f64, retries: i32| (0..retries).map(|retry| factor.powi(retry)).sum::<f64>();
        let (mut low, mut high) = (1.0, 4.0);
        for _ in 0..40 {
            let middle = f64::midpoint(low, high);
            *(if elapsed_after(middle, RETRIES) < limit { &mut low } else { &mut high }) = middle;
        }
        let mut attempts = (1..=RETRIES).map(|retries| elapsed_after(high, retries).min(limit).round());
        attempts.find(|at| *at > so_far + 0.25).map(|at| (at - so_far).ceil() as u32)
    }
}

/// A replica that has forgotten a PVC starts again from one second, which only shortens the hold.
#[derive(Default)]
pub struct HeldClaims(HashMap<ObjectRef, Held>);

struct Held {
    since: Instant,
    limit: Duration,
    /// When the caller was told to retry.
    due: Instant,
}

impl HeldClaims {
    pub fn wait_of(&self, claim: &ObjectRef, now: Instant, limit: Duration) -> Wait {
        // An attempt that comes early is a new run of the installer, unless many PVCs share the name.
        let is_same_caller =
            |held: &&Held| now + Duration::from_secs(1) >= held.due || claim.name.ends_with(GENERATED_SUFFIX);
        match self.0.get(claim).filter(|held| !held.has_expired(now)).filter(is_same_caller) {
            Some(held) => Wait { so_far: now - held.since, limit: held.limit },
            None => Wait { so_far: Duration::ZERO, limit },
        }
    }

    pub fn record(&mut self, claim: ObjectRef, now: Instant, wait: Wait, outcome: &Outcome) {
        let (Outcome::Hold(seconds) | Outcome::Retry(seconds)) = outcome else {
            self.0.remove(&claim);
            return;
        };
        if self.0.len() >= MAX_REMEMBERED {
            self.0.clear();
        }
        let since = now.checked_sub(wait.so_far).unwrap_or(now);
        self.0.insert(claim, Held { since, limit: wait.limit, due: now + Duration::from_secs((*seconds).into()) });
    }
}

impl Held {
    fn has_expired(&self, now: Instant) -> bool {
        now > self.since + self.limit + LINGER
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The Retry-After values that a caller meets whose requests each take `latency`.
    fn pauses(limit: u64, latency: f64) -> Vec<u32> {
        let mut wait = Wait { so_far: Duration::ZERO, limit: Duration::from_secs(limit) };
        let next = || {
            wait.retry_after().inspect(|seconds| wait.so_far += Duration::from_secs_f64(f64::from(*seconds) + latency))
        };
        std::iter::from_fn(next).collect()
    }

    #[test]
    fn at_most_ten_growing_pauses_add_up_to_the_hold() {
        assert_eq!(pauses(0, 0.0), [0; 0]);
        assert_eq!(pauses(3, 0.01), [1, 1, 1]);
        assert_eq!(pauses(60, 0.0), [1, 1, 2, 3, 3, 5, 7, 9, 12, 17]);
        for (limit, latency) in [(10, 0.01), (60, 0.3), (300, 0.01), (300, 2.0), (86_400, 0.01)] {
            let pauses = pauses(limit, latency);
            let total = pauses.iter().map(|seconds| f64::from(*seconds) + latency).sum::<f64>();
            assert!(pauses[0] == 1 && pauses.len() <= 10, "{pauses:?}");
            assert!((total - limit as f64).abs() <= 1.0 + latency, "{pauses:?}");
        }
    }
}
