//! A limited resource, such as connections or memory for uploads. When it is full, the longest idle user loses its
//! share.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

const LOG_EVERY: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(50);

pub struct Capacity {
    what: &'static str,
    total: usize,
    /// A share that was active more recently than this is waited for.
    min_idle: Duration,
    started: Instant,
    state: Mutex<State>,
    released: Notify,
    evictions: Counter,
}

#[derive(Default)]
struct State {
    shares: HashMap<u64, Arc<Share>>,
    used: usize,
    next_id: u64,
    last_logged: Option<Instant>,
}

struct Share {
    weight: usize,
    /// In milliseconds since `started`.
    last_active: AtomicU64,
    evicted: CancellationToken,
}

pub struct Lease {
    capacity: Arc<Capacity>,
    id: u64,
    share: Arc<Share>,
}

impl Capacity {
    pub fn new(what: &'static str, total: usize, min_idle: Duration, evictions: Counter) -> Arc<Self> {
        let (started, state, released) = (Instant::now(), Mutex::default(), Notify::new());
        Arc::new(Self { what, total, min_idle, started, state, released, evictions })
    }

    pub async fn lease(self: &Arc<Self>, weight: usize) -> Lease {
        loop {
            let released = self.released.notified();
            if let Some(lease) = self.try_lease(weight) {
                return lease;
            }
            let _ = timeout(POLL, released).await;
        }
    }

    pub async fn until_unused(&self) {
        while self.state().used > 0 {
            let _ = timeout(POLL, self.released.notified()).await;
        }
    }

    fn try_lease(self: &Arc<Self>, weight: usize) -> Option<Lease> {
        let mut state = self.state();
        if state.used + weight > self.total {
            self.evict_one(&mut state);
            return None;
        }
        let share = Arc::new(Share { weight, last_active: self.now().into(), evicted: CancellationToken::new() });
        let id = state.next_id;
        (state.next_id, state.used) = (id + 1, state.used + weight);
        state.shares.insert(id, Arc::clone(&share));
        Some(Lease { capacity: Arc::clone(self), id, share })
    }

    fn evict_one(&self, state: &mut State) {
        let idle = |share: &Share| self.now().checked_sub(share.last_active.load(Relaxed)).map(Duration::from_millis);
        let oldest = state.shares.iter().min_by_key(|(id, share)| (share.last_active.load(Relaxed), **id));
        let Some((_, oldest)) =
            oldest.filter(|(_, share)| idle(share) >= Some(self.min_idle) && !share.evicted.is_cancelled())
        else {
            return;
        };
        oldest.evicted.cancel();
        self.evictions.inc();
        if state.last_logged.is_none_or(|last| last.elapsed() > LOG_EVERY) {
            state.last_logged = Some(Instant::now());
            tracing::warn!(what = self.what, "at capacity; dropping the longest idle");
        }
    }

    fn now(&self) -> u64 {
        u64::try_from(self.started.elapsed().as_millis()).unwrap_or(u64::MAX)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Lease {
    pub fn touch(&self) {
        self.share.last_active.store(self.capacity.now(), Relaxed);
    }

    /// From now on it is never evicted.
    pub fn keep(&self) {
        self.share.last_active.store(u64::MAX, Relaxed);
    }

    /// `None` if the lease was taken away first.
    pub fn until_evicted<F: Future>(&self, work: F) -> impl Future<Output = Option<F::Output>> {
        self.share.evicted.run_until_cancelled(work)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let mut state = self.capacity.state();
        state.shares.remove(&self.id);
        state.used -= self.share.weight;
        self.capacity.released.notify_waiters();
    }
}
