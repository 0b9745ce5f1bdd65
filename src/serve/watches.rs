//! The tasks that keep the cache current. Each is restarted if it fails, falls silent, is contradicted or panics.

use tokio::time::sleep;

use super::api_access::ApiAccess;
use super::cache::{Cache, Health, KindCache, State};
use super::contents::{Contents, Form};
use super::metrics::Metrics;
use crate::cluster::{Listing, ReadError};
use crate::prelude::*;

/// Each watch request lasts this long. Each new request proves that the connection and our permissions still work.
const PERIOD: Duration = Duration::from_secs(20);
/// How long a watch may lag behind a live read.
const LAG: Duration = Duration::from_secs(1);
const FIRST_RETRY: Duration = Duration::from_millis(250);
/// Also how often we look for Flux's CRD.
const LAST_RETRY: Duration = Duration::from_secs(5);
const VERSION_REFRESH: Duration = Duration::from_secs(60);

#[derive(Clone)]
struct Watch {
    cache: Arc<KindCache>,
    access: Arc<ApiAccess>,
    metrics: Arc<Metrics>,
}

pub fn start(cache: &Arc<Cache>, access: &Arc<ApiAccess>, metrics: &Arc<Metrics>) {
    for kind in &cache.kinds {
        let watch = Watch { cache: Arc::clone(kind), access: Arc::clone(access), metrics: Arc::clone(metrics) };
        let stopped = watch.clone();
        supervise(move || watch.clone().keep_up(), move || stopped.set_down());
    }
    let (cache, access) = (Arc::clone(cache), Arc::clone(access));
    supervise(move || follow_version(Arc::clone(&cache), Arc::clone(&access)), || {});
}

pub fn supervise<F: Future<Output = ()> + Send + 'static>(
    task: impl Fn() -> F + Send + 'static,
    on_panic: impl Fn() + Send + 'static,
) {
    tokio::spawn(async move {
        while tokio::spawn(task()).await.is_err_and(|error| error.is_panic()) {
            tracing::error!("a task panicked; starting it again");
            on_panic();
            sleep(FIRST_RETRY).await;
        }
    });
}

async fn follow_version(cache: Arc<Cache>, access: Arc<ApiAccess>) {
    loop {
        let version = access.reader().version().await;
        let pause = if version.is_ok() { VERSION_REFRESH } else { Duration::from_secs(1) };
        match version {
            Ok(version) => *cache.version.write().unwrap_or_else(PoisonError::into_inner) = Some(version),
            Err(error) => tracing::warn!(%error, "cannot read the API server's version"),
        }
        sleep(pause).await;
    }
}

impl Watch {
    /// Lists afresh after every failure, since what was missed meanwhile is not known.
    async fn keep_up(self) {
        let (kind, mut pause) = (self.cache.kind, FIRST_RETRY);
        loop {
            let started = Instant::now();
            let ended = tokio::select! {
                ended = self.follow() => ended,
                () = self.contradicted() => Err(ReadError::Failed(anyhow::anyhow!("a live read showed a change that it missed"))),
            };
            self.access.reader().forget_version(kind);
            match ended {
                Ok(()) => {
                    *self.cache.write() = State::new(kind, Health::NotServed);
                    self.metrics.set_watch(kind, None);
                }
                Err(error) => {
                    self.set_down();
                    self.access.reconnect_after(&error);
                    if matches!(error, ReadError::Forbidden(_)) {
                        self.access.failures().note_failure(kind, Instant::now());
                    }
                    tracing::warn!(resource = kind.plural(), %error, "the watch failed; starting it again");
                }
            }
            pause = if started.elapsed() > LAST_RETRY { FIRST_RETRY } else { pause };
            sleep(pause).await;
            pause = (pause * 2).min(LAST_RETRY);
        }
    }

    /// Returns `Ok` only if the kind is not served.
    async fn follow(&self) -> Result<(), ReadError> {
        let (kind, reader) = (self.cache.kind, self.access.reader());
        if reader.api_version(kind).await?.is_none() {
            return Ok(());
        }
        // The list changes the cache in place, since a second copy would double the memory.
        let mut gone = HashSet::<ObjectRef>::from_iter(self.cache.read().contents.keys(kind));
        // An object that cannot be decoded is left out, so that it does not break the watch.
        let keep = |object: Object| {
            let (key, form) = (object.reference(), Form::of(object));
            gone.remove(&key);
            self.cache.write().contents.set(key, form);
        };
        let mut version = reader.list(&Listing::all(kind), keep).await?.resource_version;
        gone.into_iter().for_each(|key| self.cache.write().contents.set(key, Form::Nothing));
        self.change(|contents| contents.store.set_complete(kind, true));
        self.cache.write().health = Health::Up;
        self.metrics.set_watch(kind, Some(true));
        self.access.failures().note_success(kind);
        loop {
            let (reader, earliest_next) = (self.access.reader(), sleep(FIRST_RETRY));
            let apply = |key: ObjectRef, object: Option<_>| {
                let form = object.map_or(Form::Nothing, Form::of);
                self.change(|contents| contents.set(key, form));
            };
            reader.watch(kind, &mut version, PERIOD, apply).await?;
            earliest_next.await;
        }
    }

    /// Resolves once a live read has differed from the cache, and the watch has not caught up.
    async fn contradicted(&self) {
        loop {
            self.cache.doubted.notified().await;
            let still_differs = self.cache.take_doubt();
            sleep(LAG).await;
            if still_differs.is_some_and(|still_differs| still_differs()) {
                return;
            }
        }
    }

    fn set_down(&self) {
        let (kind, mut state) = (self.cache.kind, self.cache.write());
        // Flux is optional, so trouble with its kind does not keep the server from becoming ready.
        if state.health != Health::Starting || kind.is_optional() {
            state.health = Health::Down;
        }
        self.metrics.set_watch(kind, Some(false));
    }

    fn change(&self, change: impl FnOnce(&mut Contents)) {
        let State { contents, heard, .. } = &mut *self.cache.write();
        *heard = Instant::now();
        change(contents);
        if self.cache.kind == Kind::StorageClass {
            let defaults = contents.store.ask(&Query::new(Kind::StorageClass, Filter::DefaultClasses, "", ""));
            self.metrics.set_default_class_exists(!defaults.is_absent());
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::mpsc;

    use super::*;

    #[tokio::test]
    async fn a_task_that_panics_is_reported_and_started_again() {
        let (started, mut seen) = mpsc::unbounded_channel();
        let stopped = started.clone();
        let task = move || {
            started.send("started").unwrap();
            async { panic!("a fault in the watch") }
        };
        supervise(task, move || stopped.send("down").unwrap());
        for expected in ["started", "down", "started"] {
            assert_eq!(seen.recv().await, Some(expected));
        }
    }
}
