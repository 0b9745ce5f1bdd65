//! Live reads during admission: few at a time, shared between requests, trimmed, and under a deadline.

use std::sync::Weak;

use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{timeout, timeout_at};

use super::admission::Read;
use super::api_access::ApiAccess;
use super::cache::Cache;
use super::contents;
use super::metrics::Metrics;
use crate::cluster::{Listing, ReadError};
use crate::prelude::*;

/// For all of a review's reads. In a burst, TLS handshakes can take much of the webhooks' 5 s before we see the
/// request, and an answer that comes too late admits the PVC.
const DEADLINE: Duration = Duration::from_secs(2);

/// The last result of a read, and when that read began.
type LastRead = tokio::sync::Mutex<Option<(Instant, Option<Arc<Store>>)>>;

pub struct Live {
    access: Arc<ApiAccess>,
    cache: Arc<Cache>,
    metrics: Arc<Metrics>,
    permits: Semaphore,
    queue_for: Duration,
    in_flight: Mutex<HashMap<Read, Weak<LastRead>>>,
}

impl Live {
    pub fn new(
        access: Arc<ApiAccess>,
        cache: Arc<Cache>,
        metrics: Arc<Metrics>,
        readers: usize,
        queue_for: Duration,
    ) -> Self {
        Self { access, cache, metrics, permits: Semaphore::new(readers), queue_for, in_flight: Mutex::default() }
    }

    pub async fn permit(&self, may_queue: bool) -> Option<SemaphorePermit<'_>> {
        let permit = match may_queue {
            true => timeout(self.queue_for, self.permits.acquire()).await.ok().and_then(Result::ok),
            false => self.permits.try_acquire().ok(),
        };
        if permit.is_none() {
            self.metrics.count_read("shed");
        }
        permit
    }

    /// The result of a read that began after `arrived`. `None`: it failed or took too long.
    pub async fn read(&self, read: &Read, arrived: Instant) -> Option<Arc<Store>> {
        let last = self.last_read(read);
        let shared = async {
            let mut last = last.lock().await;
            if last.as_ref().is_none_or(|(began, _)| *began < arrived) {
                let began = Instant::now();
                *last = Some((began, self.record(read, self.fetch(read, began).await)));
            }
            last.as_ref().and_then(|(_, store)| store.clone())
        };
        let late = |_| self.record(read, Err(ReadError::TimedOut(DEADLINE)));
        timeout_at((arrived + DEADLINE).into(), shared).await.unwrap_or_else(late)
    }

    fn last_read(&self, read: &Read) -> Arc<LastRead> {
        let mut in_flight = self.in_flight.lock().unwrap_or_else(PoisonError::into_inner);
        in_flight.retain(|_, last| last.strong_count() > 0);
        let last = in_flight.get(read).and_then(Weak::upgrade).unwrap_or_default();
        in_flight.insert(read.clone(), Arc::downgrade(&last));
        last
    }

    async fn fetch(&self, read: &Read, began: Instant) -> Result<Store, ReadError> {
        let (reader, mut store) = (self.access.reader(), Store::default());
        match read {
            Read::Objects(listing) => {
                let mut is_cut = false;
                let keep = |object| match needed_part(object, listing) {
                    Some(object) if is_cut_from(listing, &object) => is_cut = true,
                    Some(object) => store.insert(self.cache.shared(object)),
                    None => {}
                };
                let is_complete = reader.list(listing, keep).await?.is_complete;
                if !is_complete && listing.at_most.is_none() {
                    return Err(ReadError::Malformed("an object could not be decoded".into()));
                }
                store.set_complete(listing.kind, is_complete && !is_cut);
                self.cache.compare(listing, &store, began);
            }
            Read::Group(group) => {
                for (_, resource) in reader.resources(Some(group)).await? {
                    store.insert(Object::named(Kind::CustomResourceDefinition, &format!("{}.{group}", resource.name)));
                }
                store.set_complete(Kind::CustomResourceDefinition, true);
            }
        }
        Ok(store)
    }

    fn record(&self, read: &Read, result: Result<Store, ReadError>) -> Option<Arc<Store>> {
        self.metrics.count_read(if result.is_ok() { "ok" } else { "failed" });
        match &result {
            Ok(_) => self.access.failures().note_success(read.kind()),
            Err(error) => {
                self.access.failures().note_failure(read.kind(), Instant::now());
                self.access.reconnect_after(error);
                tracing::warn!(resource = read.kind().plural(), %error, "a live read failed");
            }
        }
        result.ok().map(Arc::new)
    }
}

/// A tenant must not be able to fill the memory with one list.
fn is_cut_from(listing: &Listing, object: &Object) -> bool {
    listing.name.is_none() && listing.kind.is_namespaced() && contents::is_too_large(object)
}

/// Of a whole collection, only what the queries behind such a read can match.
fn needed_part(mut object: Object, listing: &Listing) -> Option<Object> {
    let is_unneeded = match &object.body {
        _ if listing.name.is_some() || listing.at_most.is_some() => false,
        Body::Volume(volume) => !contents::keeps(volume),
        Body::Workload(workload) => !workload.has_lasting_claims(),
        _ => false,
    };
    object.trim();
    // Rules read the containers only of the workload that they check.
    if let Body::Workload(workload) = &mut object.body {
        Arc::make_mut(workload).containers = Vec::new();
    }
    (!is_unneeded).then_some(object)
}
