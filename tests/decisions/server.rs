//! The server's decision path, with a cluster in memory behind it.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use serde_json::{Value, json};
use storage_gate::engine::Config;
use storage_gate::model::{Kind, Version};
use storage_gate::serve::admission::{self, Cached, Read, Request, Review, Settings, Sources, Wait, Webhook};
use storage_gate::view::{Query, Store, View};

/// A cluster whose watches are current and whose reads succeed.
pub struct Healthy<'a>(pub &'a Store);

impl Sources for Healthy<'_> {
    type Permit = ();

    fn cached(&self, query: &Query<'_>) -> Cached {
        Cached::Current(self.0.ask(query))
    }

    async fn permit(&self, _: bool) -> Option<()> {
        Some(())
    }

    async fn read(&self, read: &Read) -> Option<Arc<Store>> {
        Some(read_from(self.0, read))
    }

    fn is_outage(&self, _: Kind) -> bool {
        false
    }
}

/// Watches that have not seen the last change.
pub struct Lagging {
    pub seen: Store,
    pub truth: Store,
}

impl Sources for Lagging {
    type Permit = ();

    fn cached(&self, query: &Query<'_>) -> Cached {
        Cached::Current(self.seen.ask(query))
    }

    async fn permit(&self, _: bool) -> Option<()> {
        Some(())
    }

    async fn read(&self, read: &Read) -> Option<Arc<Store>> {
        Some(read_from(&self.truth, read))
    }

    fn is_outage(&self, _: Kind) -> bool {
        false
    }
}

/// The answer of an API server that has these objects.
pub fn read_from(cluster: &Store, read: &Read) -> Arc<Store> {
    let all = cluster.all(read.kind());
    let mut objects = all.objects().to_vec();
    let mut is_complete = true;
    if let Read::Objects(listing) = read {
        objects.retain(|object| {
            listing.name.as_ref().is_none_or(|name| *name == object.meta().name)
                && listing.namespace.as_ref().is_none_or(|namespace| *namespace == object.meta().namespace)
        });
        let page = listing.at_most.map_or(usize::MAX, |limit| limit as usize);
        is_complete = objects.len() <= page;
        objects.truncate(page);
    }
    let mut store: Store = objects.into_iter().collect();
    store.set_complete(read.kind(), is_complete);
    Arc::new(store)
}

pub fn settings() -> Settings {
    configured("")
}

pub fn configured(config: &str) -> Settings {
    Settings { config: Config::parse(config).unwrap(), hold: None, expected_class: None }
}

pub fn review(kind: Kind, object: &Value) -> Value {
    let kind = json!({"group": kind.group(), "version": "v1", "kind": kind.name()});
    let request =
        json!({"uid": "1", "kind": kind, "operation": "CREATE", "object": object, "userInfo": {"username": "ci"}});
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})
}

/// Returns `None` if the body is not an AdmissionReview.
pub fn answer(webhook: Webhook, body: &[u8], sources: &impl Sources, settings: &Settings) -> Option<Value> {
    let wait = Wait { so_far: Duration::ZERO, limit: Duration::from_secs(60) };
    answer_on(Version::CURRENT, wait, webhook, body, sources, settings)
}

pub fn answer_on(
    version: Version,
    wait: Wait,
    webhook: Webhook,
    body: &[u8],
    sources: &impl Sources,
    settings: &Settings,
) -> Option<Value> {
    let review = &Review::decode(body).ok()?;
    let response = match review.kind().map(|kind| (kind, review.change(kind))) {
        None => admission::admit(&review.uid, Vec::new()),
        Some((kind, Err(error))) => admission::respond_undecoded(&review.uid, kind, &error),
        Some((_, Ok(change))) => {
            let request = Request { webhook, review, change: &change, settings, version, now: NOW, wait };
            admission::respond(&review.uid, &change, &admission::resolve(&request, sources).now_or_never().unwrap())
        }
    };
    Some(serde_json::from_slice::<Value>(&response).unwrap()["response"].take())
}

/// 2030-01-01T00:00:00Z.
pub const NOW: i64 = 1_893_456_000;
