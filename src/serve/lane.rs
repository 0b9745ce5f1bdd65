//! PVCs, classes and PVs never wait behind other kinds, whose reviews can be large and slow. Each group has a
//! lane with its own live reads, and the slow lane computes one review at a time, off the threads that serve.

use tokio::sync::Semaphore;

use super::api_access::ApiAccess;
use super::cache::Cache;
use super::live::Live;
use super::metrics::Metrics;
use crate::prelude::*;

/// How many reviews may read live at once. A request that waits for us takes up part of the API server's concurrency
/// limit, and our own read needs some too. API Priority and Fairness leaves a busy priority level 24 requests, and
/// two replicas stay below that.
const FAST_READERS: usize = 7;
const SLOW_READERS: usize = 4;
/// Long enough for a few reads to finish, so that a chart's parallel creates are all checked.
const FAST_QUEUE: Duration = Duration::from_millis(100);
const SLOW_QUEUE: Duration = Duration::from_millis(500);
/// With the 2 s for live reads, this stays within the webhooks' 5 s.
const FIRST_TURN: Duration = Duration::from_secs(2);

pub struct Lanes {
    pub fast: Lane,
    slow: Lane,
}

pub struct Lane {
    pub live: Live,
    turns: Turns,
}

/// `None` where all compute at once.
struct Turns(Option<Semaphore>);

impl Lanes {
    pub fn new(access: &Arc<ApiAccess>, cache: &Arc<Cache>, metrics: &Arc<Metrics>) -> Self {
        let live =
            |readers, queue| Live::new(Arc::clone(access), Arc::clone(cache), Arc::clone(metrics), readers, queue);
        Self {
            fast: Lane { live: live(FAST_READERS, FAST_QUEUE), turns: Turns(None) },
            slow: Lane { live: live(SLOW_READERS, SLOW_QUEUE), turns: Turns(Some(Semaphore::new(1))) },
        }
    }

    /// Before Kubernetes 1.28, the patch that keeps a PV is reviewed too, while a deletion waits for it.
    pub fn of(&self, kind: Kind) -> &Lane {
        if matches!(kind, Kind::PersistentVolumeClaim | Kind::StorageClass | Kind::PersistentVolume) {
            &self.fast
        } else {
            &self.slow
        }
    }
}

impl Lane {
    /// Runs the first step of a review. Also returns whether the review got its turn in time to continue.
    pub async fn enter<T>(&self, work: impl Fn() -> T) -> (T, bool) {
        if self.turns.0.is_none() {
            return (work(), true);
        }
        match tokio::time::timeout(FIRST_TURN, self.turns.take(&work)).await {
            Ok(result) => (result, true),
            Err(_) => (work(), false),
        }
    }

    pub async fn compute<T>(&self, work: impl FnOnce() -> T) -> T {
        self.turns.take(work).await
    }
}

impl Turns {
    async fn take<T>(&self, work: impl FnOnce() -> T) -> T {
        let Some(turns) = &self.0 else { return work() };
        let _turn = turns.acquire().await;
        tokio::task::block_in_place(work)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn slow_reviews_take_turns_and_leave_the_only_thread_free() {
        let (slow, (started, has_started)) = (Arc::new(Turns(Some(Semaphore::new(1)))), mpsc::channel());
        let releases = [(); 2].map(|()| {
            let (slow, started, (release, is_released)) = (Arc::clone(&slow), started.clone(), mpsc::channel::<()>());
            tokio::spawn(async move { slow.take(move || (started.send(()), is_released.recv())).await });
            release
        });
        has_started.recv().unwrap();
        let (answer, answered) = mpsc::channel();
        tokio::spawn(async move { Turns(None).take(move || answer.send("claim")).await });
        assert_eq!(answered.recv_timeout(Duration::from_secs(60)), Ok("claim"));
        assert!(has_started.try_recv().is_err(), "two slow reviews ran at once");
        drop(releases);
        has_started.recv().unwrap();
    }
}
