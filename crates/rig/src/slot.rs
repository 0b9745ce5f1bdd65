//! Limits how many control planes run. Too many at once starve each other into timeouts.

use std::sync::{Condvar, Mutex, PoisonError};
use std::thread::{self, ThreadId};

pub struct Slot(ThreadId);

static HOLDERS: Mutex<Vec<ThreadId>> = Mutex::new(Vec::new());
static RELEASED: Condvar = Condvar::new();

fn limit() -> usize {
    thread::available_parallelism().map_or(5, |cores| cores.get().clamp(5, 8))
}

impl Slot {
    pub(super) fn take() -> Self {
        Self::take_when_below(limit())
    }

    /// For a test that needs the machine to itself. It gets new API servers, which use all cores.
    pub fn take_all() -> Vec<Self> {
        std::iter::repeat_with(|| Self::take_when_below(1)).take(limit()).collect()
    }

    pub(super) fn are_all_ours() -> bool {
        let holders = HOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
        holders.iter().filter(|holder| **holder == thread::current().id()).count() >= limit()
    }

    fn take_when_below(limit: usize) -> Self {
        let me = thread::current().id();
        let holders = HOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
        // A thread that already has a slot must not wait, or two such threads would wait forever.
        RELEASED
            .wait_while(holders, |holders| holders.len() >= limit && !holders.contains(&me))
            .unwrap_or_else(PoisonError::into_inner)
            .push(me);
        Self(me)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut holders = HOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = holders.iter().position(|holder| *holder == self.0) {
            holders.swap_remove(index);
        }
        RELEASED.notify_all();
    }
}
