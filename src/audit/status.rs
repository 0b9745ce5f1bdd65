//! What the health listener shows: the gauges, and how the passes have gone.

use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use k8s_openapi::jiff::Timestamp;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use super::ledger::Unread;
use super::notice::Notice;
use crate::model::Severity;
use crate::volumes::Row;

type Labels<const N: usize, Value = &'static str> = [(&'static str, Value); N];

const SUCCEEDED: &str = "succeeded";
const INCOMPLETE: &str = "incomplete";
const FAILED: &str = "failed";

/// Everything is under one lock, so that no scrape finds a gauge half refilled.
pub struct Status(Mutex<State>);

#[derive(Default)]
struct State {
    registry: Registry,
    problems: Family<Labels<3, String>, Gauge>,
    blocked: Family<Labels<3, String>, Gauge>,
    unused: Family<Labels<2, String>, Gauge>,
    unread: Family<Labels<1>, Gauge>,
    last_success: Gauge,
    duration: Gauge<f64, AtomicU64>,
    passes: Family<Labels<1>, Counter>,
    writes: Family<Labels<2>, Counter>,
    /// What the last pass could not read or write.
    troubles: Vec<String>,
}

impl Status {
    pub fn new(interval: Duration) -> Self {
        let (mut state, seconds) = (State::default(), Gauge::<f64, AtomicU64>::default());
        seconds.set(interval.as_secs_f64());
        let gate = state.registry.sub_registry_with_prefix("storage_gate");
        gate.register("problems", "Root causes, by the namespace that they are in", state.problems.clone());
        gate.register("blocked_objects", "Objects that wait for a root cause", state.blocked.clone());
        gate.register("unused_bytes", "The size of the disks that no pod uses", state.unused.clone());
        let audit = gate.sub_registry_with_prefix("audit");
        let help = "Time of the last pass in which every read and write succeeded";
        audit.register("last_success_timestamp_seconds", help, state.last_success.clone());
        audit.register("interval_seconds", "Time from one pass to the next", seconds);
        audit.register("duration_seconds", "Time that the last pass took", state.duration.clone());
        audit.register("unread", "Kinds that the last pass could not read in full", state.unread.clone());
        audit.register("passes", "Passes by outcome", state.passes.clone());
        audit.register("writes", "Writes of Events and reports by outcome", state.writes.clone());
        // A series that starts at zero lets `increase` see its first step.
        for outcome in [SUCCEEDED, INCOMPLETE, FAILED] {
            drop(state.passes.get_or_create(&[("outcome", outcome)]));
        }
        Self(Mutex::new(state))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_problems<'a>(&self, notices: impl Iterator<Item = &'a Notice>) {
        let state = self.state();
        state.problems.clear();
        state.blocked.clear();
        for notice in notices {
            let severity = if notice.severity == Severity::Deny { "deny" } else { "warn" };
            let labels = [("rule", notice.rule), ("severity", severity), ("namespace", notice.namespace())];
            let family = if notice.is_root() { &state.problems } else { &state.blocked };
            family.get_or_create(&labels.map(|(key, value)| (key, value.to_owned()))).inc();
        }
    }

    pub fn set_unused(&self, rows: &[Row<'_>]) {
        let state = self.state();
        state.unused.clear();
        for row in rows.iter().filter(|row| row.state.is_unused()) {
            let labels = [("namespace", row.namespace), ("state", row.state.into())];
            let gauge = state.unused.get_or_create(&labels.map(|(key, value)| (key, value.to_owned())));
            gauge.set(gauge.get().saturating_add(row.bytes.try_into().unwrap_or(i64::MAX)));
        }
    }

    pub fn set_unread(&self, kinds: &Unread) {
        let state = self.state();
        state.unread.clear();
        for kind in kinds {
            state.unread.get_or_create(&[("kind", kind)]).set(1);
        }
    }

    pub fn count_write(&self, resource: &'static str, outcome: &'static str) {
        self.state().writes.get_or_create(&[("resource", resource), ("outcome", outcome)]).inc();
    }

    /// Takes what the pass could not read or write, or why it read nothing. Only a change is logged.
    pub fn end_pass(&self, outcome: Result<Vec<String>, String>, taken: Duration) {
        let (outcome, troubles) = match outcome {
            Ok(troubles) => (if troubles.is_empty() { SUCCEEDED } else { INCOMPLETE }, troubles),
            Err(error) => (FAILED, vec![error]),
        };
        let mut state = self.state();
        for trouble in troubles.iter().filter(|trouble| !state.troubles.contains(trouble)) {
            tracing::warn!(outcome, trouble, "a pass failed or was incomplete");
        }
        if outcome == SUCCEEDED {
            let is_first = state.last_success.set(crate::clock::now()) == 0;
            if is_first || !state.troubles.is_empty() {
                tracing::info!(?taken, "a pass succeeded");
            }
        }
        state.troubles = troubles;
        state.duration.set(taken.as_secs_f64());
        state.passes.get_or_create(&[("outcome", outcome)]).inc();
    }

    /// The text of `/readyz`.
    pub fn describe(&self) -> String {
        let state = self.state();
        let last = Timestamp::from_second(state.last_success.get()).ok().filter(|time| time.as_second() > 0);
        let last = last.map_or("none yet".into(), |time| time.to_string());
        let troubles: String = state.troubles.iter().map(|trouble| format!("{trouble}\n")).collect();
        format!("{}\nlast success: {last}\n{troubles}", if troubles.is_empty() { "ok" } else { "degraded" })
    }

    pub fn encode(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::prometheus_text::encode(&mut text, &self.state().registry);
        text
    }
}
