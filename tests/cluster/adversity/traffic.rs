//! Requests through the API server, each with a known result, for as long as another step runs.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use rig::objects::{self, With};
use rig::{Cluster, eventually};

const CALLERS: usize = 3;
const MAX_ROUNDS: usize = 10_000;

/// With the default policy a failed call would go unnoticed.
pub fn fail_closed() -> Value {
    json!({"failurePolicy": "Fail"})
}

pub fn bad_class() -> Value {
    objects::class("bad").with(json!({"parameters": {"reclaimPolicy": "Retain"}}))
}

#[derive(Default)]
pub struct Traffic {
    stop: AtomicBool,
    rounds: AtomicUsize,
}

impl Traffic {
    /// Fails if any call fails or gets the wrong result.
    pub fn during(cluster: &Cluster, happenings: impl FnOnce(&Self)) {
        struct StopOnDrop<'a>(&'a Traffic);
        impl Drop for StopOnDrop<'_> {
            fn drop(&mut self) {
                self.0.stop.store(true, SeqCst);
            }
        }

        let (traffic, api) = (Self::default(), cluster.api().dry_run());
        thread::scope(|scope| {
            let _stop = StopOnDrop(&traffic);
            for _ in 0..CALLERS {
                scope.spawn(|| {
                    let _stop = StopOnDrop(&traffic);
                    while !traffic.stop.load(SeqCst) && traffic.rounds.fetch_add(1, SeqCst) < MAX_ROUNDS {
                        api.create(&objects::class("good")).succeeds();
                        api.create(&bad_class()).fails_with(403, &["[misplaced-field]", "reclaimPolicy"]);
                        thread::sleep(Duration::from_millis(40));
                    }
                });
            }
            traffic.keeps_flowing();
            happenings(&traffic);
            traffic.keeps_flowing();
        });
    }

    /// Waits for some more calls.
    pub fn keeps_flowing(&self) {
        let target = self.rounds.load(SeqCst) + 5 * CALLERS;
        eventually("more calls are made", || {
            assert!(!self.stop.load(SeqCst), "a call failed");
            self.rounds.load(SeqCst) >= target
        });
    }
}
