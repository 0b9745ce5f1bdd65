//! One review from bytes to bytes: decode, decide, record, respond.

use std::sync::MutexGuard;

use tokio::sync::SemaphorePermit;

use super::admission::{
    self, Cached, Change, Decision, HeldClaims, NotAReview, Read, Request, Review, Settings, Sources, Wait, Webhook,
};
use super::api_access::ApiAccess;
use super::cache::Cache;
use super::events::EventSender;
use super::keeping::{self, Keeper};
use super::lane::{Lane, Lanes};
use super::metrics::Metrics;
use super::watches;
use crate::cluster::{Listing, gate_protocol};
use crate::prelude::*;

/// In bytes. An annotation can have 256 KiB.
const MAX_LOGGED_REASON: usize = 256;

pub struct Gate {
    settings: Settings,
    access: Arc<ApiAccess>,
    pub cache: Arc<Cache>,
    lanes: Lanes,
    held: Mutex<HeldClaims>,
    events: Arc<EventSender>,
    pub keeper: Option<Arc<Keeper>>,
    pub metrics: Arc<Metrics>,
}

/// The cluster as one review reaches it.
struct ReviewSources<'a> {
    gate: &'a Gate,
    lane: &'a Lane,
    arrived: Instant,
}

impl<'a> Sources for ReviewSources<'a> {
    type Permit = SemaphorePermit<'a>;

    fn cached(&self, query: &Query<'_>) -> Cached {
        self.gate.cache.ask(query)
    }

    async fn permit(&self, may_queue: bool) -> Option<Self::Permit> {
        self.lane.live.permit(may_queue).await
    }

    async fn read(&self, read: &Read) -> Option<Arc<Store>> {
        self.lane.live.read(read, self.arrived).await
    }

    fn is_outage(&self, kind: Kind) -> bool {
        self.gate.access.failures().is_outage(kind, Instant::now())
    }

    async fn compute<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.lane.compute(work).await
    }
}

impl Gate {
    pub fn start(
        settings: Settings,
        keep_deleted: Option<KeepPolicy>,
        access: Arc<ApiAccess>,
        metrics: Arc<Metrics>,
    ) -> Self {
        let cache = Arc::new(Cache::default());
        watches::start(&cache, &access, &metrics);
        let events = Arc::new(EventSender::start(Arc::clone(&access), Arc::clone(&metrics)));
        let keeper = keep_deleted.map(|policy| {
            let (access, cache, events, metrics) = (access.clone(), cache.clone(), events.clone(), metrics.clone());
            Arc::new(Keeper { policy, access, cache, events, metrics, allowance: Default::default() })
        });
        keeper.iter().for_each(keeping::start);
        Self {
            settings,
            keeper,
            lanes: Lanes::new(&access, &cache, &metrics),
            held: Mutex::default(),
            events,
            access,
            cache,
            metrics,
        }
    }

    pub async fn review(&self, webhook: Webhook, body: &[u8]) -> Result<Vec<u8>, NotAReview> {
        let arrived = Instant::now();
        let review = Review::decode(body)?;
        let (decoded, is_in_time) = match review.kind() {
            Some(kind) => self.lanes.of(kind).enter(|| Some((kind, review.change(kind)))).await,
            None => (None, true),
        };
        let response = match decoded {
            None => admission::admit(&review.uid, Vec::new()),
            Some((kind, Err(error))) => {
                tracing::warn!(%kind, namespace = &*review.namespace, name = &*review.name, "admitted an object that cannot be read");
                self.metrics.count_decision(kind, "none", "error");
                admission::respond_undecoded(&review.uid, kind, &error)
            }
            // Only a dry run counts as a probe, so nobody can use the annotation to store an unchecked object.
            Some((_, Ok(change)))
                if review.is_dry_run() && change.new.meta().annotation(gate_protocol::PROBE_ANNOTATION).is_some() =>
            {
                admission::admit(&review.uid, Box::pin(self.answer_probe(webhook, arrived)).await)
            }
            Some((_, Ok(change))) => {
                let decision = if is_in_time { self.decide(webhook, &review, &change).await } else { Decision::busy() };
                self.record(webhook, &review, &change, &decision);
                admission::respond(&review.uid, &change, &decision)
            }
        };
        self.metrics.time_review(webhook, arrived.elapsed());
        Ok(response)
    }

    async fn decide(&self, webhook: Webhook, review: &Review<'_>, change: &Change) -> Decision {
        let (arrived, lane) = (Instant::now(), self.lanes.of(change.new.kind));
        // Results depend on the Kubernetes version, so we check nothing until the API server has reported it.
        let Some(version) = self.cache.version() else { return Decision::unchecked(vec![Kind::StorageClass]) };
        let now = crate::clock::now();
        let can_be_held = webhook == Webhook::Validate && !review.is_dry_run() && change.classless_claim().is_some();
        let subject = can_be_held.then(|| change.subject());
        let wait = subject.as_ref().map_or_else(Wait::default, |subject| {
            self.held().wait_of(subject, arrived, self.settings.hold_at(self.cluster_age(now)))
        });
        let request = Request { webhook, review, change, settings: &self.settings, version, now, wait };
        let decision = admission::resolve(&request, &ReviewSources { gate: self, lane, arrived }).await;
        if let Some(subject) = subject {
            self.held().record(subject, arrived, wait, &decision.outcome);
        }
        decision
    }

    fn held(&self) -> MutexGuard<'_, HeldClaims> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// In seconds. The API server creates `kube-system` when it first starts.
    fn cluster_age(&self, now: i64) -> Option<i64> {
        let (Cached::Current(namespace) | Cached::Partial(namespace) | Cached::Cut(namespace)) =
            self.cache.ask(&Query::key(Kind::Namespace, "", "kube-system"));
        Some(now - namespace.objects().first()?.meta().created()?)
    }

    /// These warnings lie outside all rules, so no configuration can silence them.
    async fn answer_probe(&self, webhook: Webhook, arrived: Instant) -> Vec<String> {
        // After we lose a permission, an open watch keeps working for some seconds. A new read fails at once.
        if let Some(_permit) = self.lanes.fast.live.permit(false).await {
            self.lanes.fast.live.read(&Read::Objects(Listing::all(Kind::StorageClass)), arrived).await;
        }
        let mut unreadable: Vec<_> = self.cache.down().chain(self.access.failures().failing(Instant::now())).collect();
        unreadable.sort_unstable();
        unreadable.dedup();
        std::iter::once(gate_protocol::proof(webhook))
            .chain(unreadable.into_iter().map(gate_protocol::unreadable))
            .collect()
    }

    fn record(&self, webhook: Webhook, review: &Review<'_>, change: &Change, decision: &Decision) {
        let is_plain = decision.label() == "allow";
        // `/validate` follows, and counts it.
        if is_plain && webhook == Webhook::Mutate {
            return;
        }
        let object = &change.new;
        self.metrics.count(object.kind, &object.meta().namespace, decision, crate::clock::now());
        if is_plain {
            return;
        }
        log_exemptions(review, change, decision);
        if decision.label() == Decision::EXEMPT {
            return;
        }
        // Log only rule ids, because messages quote parameters and values.
        let mut rules: Vec<_> = decision.findings.iter().map(|finding| finding.rule.id).collect();
        rules.dedup();
        tracing::info!(
            decision = decision.label(),
            kind = object.kind.name(),
            namespace = object.meta().namespace,
            name = change.subject().name,
            rules = rules.join(","),
            user = review.username(),
            dry_run = review.is_dry_run(),
            uid = &*review.uid,
            "reviewed"
        );
        if !review.is_dry_run() {
            self.events.report(change, || review.api_version(), decision);
        }
    }
}

fn log_exemptions(review: &Review<'_>, change: &Change, decision: &Decision) {
    let mut logged = HashSet::new();
    for finding in decision.exempted.iter().filter(|finding| logged.insert(finding.rule.id)) {
        let Some(exemption) = &finding.exemption else { continue };
        tracing::info!(
            decision = Decision::EXEMPT,
            kind = change.new.kind.name(),
            namespace = change.new.meta().namespace,
            name = change.subject().name,
            rules = finding.rule.id,
            by = exemption.by.name(),
            reason = exemption.reason.as_deref().map(|reason| &reason[..reason.floor_char_boundary(MAX_LOGGED_REASON)]),
            until = exemption.until.as_deref(),
            user = review.username(),
            dry_run = review.is_dry_run(),
            uid = &*review.uid,
            "reviewed"
        );
    }
}
