//! Prometheus metrics. Every label value is a constant of ours, or capped by [`LastDecisions`], so the series are
//! bounded.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use super::admission::{Decision, Webhook};
use super::last_decisions::LastDecisions;
use crate::model::Kind;

type Labels<const N: usize> = [(&'static str, &'static str); N];

const LATENCY_BUCKETS: [f64; 11] = [0.0001, 0.00025, 0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0];

pub struct Metrics {
    registry: Registry,
    decisions: Family<Labels<3>, Counter>,
    last_decisions: LastDecisions,
    /// For `/mutate` and `/validate`.
    durations: [Histogram; 2],
    default_class: Gauge,
    watches: Family<Labels<1>, Gauge>,
    certificate_expiry: Gauge,
    live_reads: Family<Labels<1>, Counter>,
    events: Family<Labels<1>, Counter>,
    evictions: Family<Labels<1>, Counter>,
    deletions: Family<Labels<1>, Counter>,
    keep_ends: Family<Labels<1>, Counter>,
    kept_volumes: Gauge,
    kept_bytes: Gauge,
}

impl Default for Metrics {
    fn default() -> Self {
        fn add<M: prometheus_client::registry::Metric + Clone + Default>(
            to: &mut Registry,
            name: &str,
            help: &str,
        ) -> M {
            let metric = M::default();
            to.register(name, help, metric.clone());
            metric
        }

        let mut registry = Registry::with_prefix("storage_gate");
        let durations = Family::<Labels<1>, Histogram>::new_with_constructor(|| Histogram::new(LATENCY_BUCKETS));
        registry.register("review_duration_seconds", "Time taken to answer a review", durations.clone());
        let last_decisions = LastDecisions::default();
        registry.register(
            "last_decision_timestamp_seconds",
            "When a rule last denied or held an object in a namespace, would have done so, or was exempted",
            last_decisions.gauges.clone(),
        );
        let metrics = Self {
            last_decisions,
            decisions: add(&mut registry, "decisions", "Decisions by kind and rule"),
            durations: [Webhook::Mutate, Webhook::Validate]
                .map(|webhook| durations.get_or_create(&[("webhook", webhook.name())]).clone()),
            default_class: add(&mut registry, "default_class_exists", "Whether the cluster has a default StorageClass"),
            watches: add(&mut registry, "watch_up", "Whether the watch of a resource is known to be alive"),
            certificate_expiry: add(
                &mut registry,
                "certificate_expiry_timestamp_seconds",
                "When the served certificate expires",
            ),
            live_reads: add(&mut registry, "live_reads", "Reads from the API server during admission"),
            events: add(&mut registry, "events", "Kubernetes Events, by outcome"),
            evictions: add(&mut registry, "evictions", "Idle connections and stalled uploads dropped to make room"),
            deletions: add(&mut registry, "deletions", "Deleted PVCs, by whether their PV was kept"),
            keep_ends: add(&mut registry, "keep_ends", "PVs that are no longer kept, by reason, and failed attempts"),
            kept_volumes: add(&mut registry, "kept_volumes", "PVs that are kept after their PVC was deleted"),
            kept_bytes: add(&mut registry, "kept_bytes", "Total size of the kept PVs"),
            registry,
        };
        // A series that starts at zero lets `increase` see its first step.
        for (family, outcomes) in [
            (&metrics.live_reads, &["ok", "failed", "shed"][..]),
            (&metrics.events, &["sent", "dropped", "failed"]),
            (&metrics.deletions, &["kept", "over-limit", "failed"]),
            (&metrics.keep_ends, &["expired", "in-use", "taken-over", "failed"]),
        ] {
            outcomes.iter().for_each(|outcome| drop(family.get_or_create(&[("outcome", outcome)])));
        }
        ["connection", "upload"].into_iter().for_each(|what| drop(metrics.eviction_counter(what)));
        metrics
    }
}

impl Metrics {
    /// `now` is in seconds since 1970.
    pub fn count(&self, kind: Kind, namespace: &str, decision: &Decision, now: i64) {
        for (rule, label) in decision.by_rule() {
            self.count_decision(kind, rule, label);
            if matches!(label, "deny" | "hold" | "would-deny" | "would-hold" | "exempt") {
                self.last_decisions.note(kind, rule, label, namespace, now);
            }
        }
    }

    pub fn count_decision(&self, kind: Kind, rule: &'static str, decision: &'static str) {
        self.decisions.get_or_create(&[("kind", kind.name()), ("rule", rule), ("decision", decision)]).inc();
    }

    pub fn time_review(&self, webhook: Webhook, taken: Duration) {
        let [mutate, validate] = &self.durations;
        if webhook == Webhook::Mutate { mutate } else { validate }.observe(taken.as_secs_f64());
    }

    pub fn set_default_class_exists(&self, exists: bool) {
        self.default_class.set(exists.into());
    }

    /// `None`: the cluster does not serve the kind, which is no fault.
    pub fn set_watch(&self, kind: Kind, up: Option<bool>) {
        let labels = [("resource", kind.plural())];
        match up {
            Some(up) => drop(self.watches.get_or_create(&labels).set(up.into())),
            None => drop(self.watches.remove(&labels)),
        }
    }

    pub fn set_certificate_expiry(&self, unix_seconds: i64) {
        self.certificate_expiry.set(unix_seconds);
    }

    pub fn count_read(&self, outcome: &'static str) {
        self.live_reads.get_or_create(&[("outcome", outcome)]).inc();
    }

    pub fn count_event(&self, outcome: &'static str) {
        self.events.get_or_create(&[("outcome", outcome)]).inc();
    }

    pub fn count_deletion(&self, outcome: &'static str) {
        self.deletions.get_or_create(&[("outcome", outcome)]).inc();
    }

    pub fn count_keep_end(&self, outcome: &'static str) {
        self.keep_ends.get_or_create(&[("outcome", outcome)]).inc();
    }

    pub fn set_kept(&self, volumes: usize, bytes: i128) {
        self.kept_volumes.set(volumes.try_into().unwrap_or(i64::MAX));
        self.kept_bytes.set(bytes.try_into().unwrap_or(i64::MAX));
    }

    pub fn eviction_counter(&self, what: &'static str) -> Counter {
        self.evictions.get_or_create(&[("what", what)]).clone()
    }

    pub fn encode(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::prometheus_text::encode(&mut text, &self.registry);
        text
    }
}
