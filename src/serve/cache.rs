//! What the watches have seen, trimmed to what rules read.

use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::Instant;

use tokio::sync::Notify;

use super::admission::Cached;
use super::contents::{Contents, Form, keeps_all_of};
use crate::cluster::Listing;
use crate::model::{Kind, Object, ObjectRef, Version};
use crate::view::{Answer, Filter, Query, Store, View};

pub struct Cache {
    pub kinds: Vec<Arc<KindCache>>,
    pub version: RwLock<Option<Version>>,
}

pub struct KindCache {
    pub kind: Kind,
    state: RwLock<State>,
    /// An object for which a live read differed from the cache, and the cached copy at that time.
    doubt: Mutex<Option<(ObjectRef, Option<Object>)>>,
    pub doubted: Notify,
}

pub struct State {
    /// While the watch is down, what it saw last.
    pub contents: Contents,
    pub health: Health,
    /// When the watch last reported a change.
    pub heard: Instant,
}

impl State {
    pub fn new(kind: Kind, health: Health) -> Self {
        Self { contents: Contents::new(kind), health, heard: Instant::now() }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Health {
    Starting,
    Up,
    NotServed,
    Down,
}

impl Default for Cache {
    fn default() -> Self {
        let state = |kind| RwLock::new(State::new(kind, Health::Starting));
        let new = |kind| KindCache { kind, state: state(kind), doubt: Mutex::default(), doubted: Notify::new() };
        Self { kinds: Kind::watched().map(new).map(Arc::new).collect(), version: RwLock::default() }
    }
}

impl Cache {
    pub fn version(&self) -> Option<Version> {
        *self.version.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Why we are not ready yet.
    pub fn obstacle(&self) -> Option<String> {
        let waiting = self.kinds.iter().find(|cache| cache.read().health == Health::Starting);
        let waiting = waiting.map(|cache| format!("waiting for the first list of {}", cache.kind.plural()));
        waiting.or_else(|| self.version().is_none().then(|| "waiting for the API server's version".into()))
    }

    pub fn down(&self) -> impl Iterator<Item = Kind> {
        self.kinds.iter().filter(|cache| cache.read().health == Health::Down).map(|cache| cache.kind)
    }

    pub fn ask(&self, query: &Query<'_>) -> Cached {
        let Some(cache) = self.of(query.kind) else { return Cached::Partial(Answer::unknown()) };
        let state = cache.read();
        let answer = state.contents.store.ask(query);
        let is_hit = query.filter == Filter::Key && !answer.objects().is_empty();
        // Flux may have been installed since we last looked, so a kind that was not served is read live.
        let is_current = state.health == Health::Up && (is_hit || keeps_all_of(query));
        match (is_current, state.contents.has_dropped(query)) {
            (true, false) => Cached::Current(answer),
            (true, true) if query.kind.is_namespaced() && query.filter != Filter::Key => {
                Cached::Cut(answer.incomplete())
            }
            _ => Cached::Partial(answer.incomplete()),
        }
    }

    /// Returns the cached copy if it is equal, so that a live list of all Nodes takes little memory.
    pub fn shared(&self, object: Object) -> Object {
        let cached = self.of(object.kind).and_then(|cache| cache.read().contents.store.get(&object.reference()));
        cached.filter(|cached| *cached == object).unwrap_or(object)
    }

    /// Tells the watch if a live read differs from the cache. A watch that reported a change after the read began is
    /// skipped, because it may be ahead of the read.
    pub fn compare(&self, listing: &Listing, live: &Store, began: Instant) {
        let Some(cache) = self.of(listing.kind) else { return };
        let Some(state) = Some(cache.read()).filter(|state| state.health == Health::Up && state.heard <= began) else {
            return;
        };
        let scope = match (&listing.name, listing.namespace.as_deref()) {
            (Some(name), namespace) => Query::key(listing.kind, namespace.unwrap_or_default(), name),
            (None, Some(namespace)) => Query::new(listing.kind, Filter::InNamespace, namespace, ""),
            (None, None) => Query::all(listing.kind),
        };
        let (seen, cached) = (live.ask(&scope), state.contents.store.ask(&scope));
        let mut compared = seen.objects().iter().chain(cached.objects().iter().filter(|_| seen.complete));
        let differing = compared.find(|object| {
            let key = object.reference();
            live.get(&key).and_then(|object| Form::of(object).whole()) != state.contents.store.get(&key)
        });
        if let Some(key) = differing.map(Object::reference) {
            let cached = state.contents.store.get(&key);
            cache.doubt.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert((key, cached));
            cache.doubted.notify_one();
        }
    }

    fn of(&self, kind: Kind) -> Option<&KindCache> {
        self.kinds.iter().map(Arc::as_ref).find(|cache| cache.kind == kind)
    }
}

impl KindCache {
    pub fn read(&self) -> RwLockReadGuard<'_, State> {
        self.state.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, State> {
        self.state.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// The last doubt, as a test that is true for as long as the watch has not changed that object.
    pub fn take_doubt(&self) -> Option<impl Fn() -> bool> {
        let (key, then) = self.doubt.lock().unwrap_or_else(PoisonError::into_inner).take()?;
        Some(move || self.read().contents.store.get(&key) == then)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_watch_is_doubted_only_if_it_was_silent_during_the_read() {
        let (cache, mut live) = (Cache::default(), Store::default());
        live.insert(Object::named(Kind::StorageClass, "just-deleted"));
        let (classes, began, moment) =
            (cache.of(Kind::StorageClass).unwrap(), Instant::now(), Duration::from_millis(1));
        classes.write().health = Health::Up;
        for (heard, is_doubted) in [(began - moment, true), (began + moment, false)] {
            classes.write().heard = heard;
            cache.compare(&Listing::all(Kind::StorageClass), &live, began);
            assert_eq!(classes.take_doubt().is_some(), is_doubted);
        }
    }
}
