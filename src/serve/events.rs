//! Events, so that `kubectl get events` explains a failure whose output was thrown away. They are sent off the
//! request path, at a limited rate, and not again for the same thing.

use std::hash::{BuildHasher, RandomState};

use k8s_openapi::api::events::v1::Event;
use kube::api::{Api, PostParams};
use tokio::sync::mpsc;

use super::admission::{Change, Decision, Outcome, TrialVerdict, describe_unread, with_fix};
use super::api_access::ApiAccess;
use super::metrics::Metrics;
use crate::cluster::events::{self, MAX_NOTE_BYTES, PAUSE, SEND_TIMEOUT};
use crate::cluster::gate_protocol::{
    CHANGE_REFUSED, DENIED, HELD, HELM_RELEASE_ANNOTATION, REPORTER, RULES_ANNOTATION,
};
use crate::prelude::*;

const QUEUE: usize = 512;
/// The caller retries a held PVC every few seconds, and a controller retries forever.
const REPEAT_AFTER: Duration = Duration::from_secs(300);
const REMEMBERED: usize = 4096;

pub struct EventSender {
    queue: mpsc::Sender<Box<Event>>,
    hasher: RandomState,
    recent: Mutex<HashMap<u64, Instant>>,
    metrics: Arc<Metrics>,
}

impl EventSender {
    pub fn start(access: Arc<ApiAccess>, metrics: Arc<Metrics>) -> Self {
        let (queue, queued) = mpsc::channel(QUEUE);
        tokio::spawn(send_all(queued, access, Arc::clone(&metrics)));
        Self { queue, hasher: RandomState::new(), recent: Mutex::default(), metrics }
    }

    pub fn report(&self, change: &Change, api_version: impl Fn() -> String, decision: &Decision) {
        let subject = change.subject();
        let send = |reason: &str, lead: String, findings: &[&Finding]| {
            let Ok(slot) = self.queue.try_reserve() else { return self.metrics.count_event("dropped") };
            if self.is_news(&subject, reason, findings) {
                slot.send(Box::new(event(change, api_version(), reason, note(lead, &subject, findings), findings)));
            }
        };
        if let Some(would) = decision.would {
            let reason = if would == TrialVerdict::Deny { "WouldDeny" } else { "WouldHold" };
            send(reason, would.lead(), &Vec::from_iter(decision.with_severity(Severity::Deny)));
        }
        let reason = match decision.outcome {
            Outcome::Deny => DENIED,
            Outcome::Hold(_) | Outcome::Retry(_) => HELD,
            _ if decision.kubernetes_refuses => CHANGE_REFUSED,
            _ if decision.is_unchecked() => "AdmittedUnchecked",
            _ => "AdmittedWithWarning",
        };
        let findings: Vec<_> = decision.with_severity(Severity::deny_if(decision.refuses())).collect();
        if decision.is_unchecked() {
            send(reason, describe_unread(&subject, decision), &findings);
        } else if !findings.is_empty() {
            send(reason, String::new(), &findings);
        }
    }

    /// About a PVC or a PV. A large namespace that is deleted must leave room for the Events of denials.
    pub fn report_keeping(&self, subject: &ObjectRef, uid: &str, reason: &str, note: String, is_warning: bool) {
        let has_room = self.queue.capacity() > QUEUE / 2;
        let Some(slot) = self.queue.try_reserve().ok().filter(|_| has_room) else {
            return self.metrics.count_event("dropped");
        };
        let regarding = events::reference("v1".into(), subject, uid);
        let mut event = events::warning(regarding, "KeepDeleted", reason, events::cut(note, MAX_NOTE_BYTES));
        event.metadata.generate_name = Some(format!("{REPORTER}-"));
        if !is_warning {
            event.type_ = Some("Normal".into());
        }
        slot.send(Box::new(event));
    }

    fn is_news(&self, subject: &ObjectRef, reason: &str, findings: &[&Finding]) -> bool {
        let identities: Vec<_> = findings.iter().map(|finding| finding.identity()).collect();
        let key = self.hasher.hash_one((subject, reason, identities));
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if recent.get(&key).is_some_and(|sent| sent.elapsed() < REPEAT_AFTER) {
            return false;
        }
        if recent.len() >= REMEMBERED {
            recent.clear();
        }
        recent.insert(key, Instant::now());
        true
    }
}

fn note(lead: String, subject: &ObjectRef, findings: &[&Finding]) -> String {
    let mut note = lead;
    for finding in findings.iter().take(5) {
        note.extend((!note.is_empty() && !note.ends_with(' ')).then_some(' '));
        note += &with_fix(subject, finding, &finding.fix.headline(), MAX_NOTE_BYTES.saturating_sub(note.len() + 3));
    }
    events::cut(note, MAX_NOTE_BYTES)
}

fn event(change: &Change, api_version: String, reason: &str, note: String, findings: &[&Finding]) -> Event {
    let (object, meta) = (&change.new, change.new.meta());
    let mut rules: Vec<_> = findings.iter().map(|finding| finding.rule.id).collect();
    rules.dedup();
    let release = meta.helm_release().map(|release| (HELM_RELEASE_ANNOTATION.into(), release.into()));
    let id = ObjectRef::new(object.kind, &meta.namespace, &change.subject().name);
    let mut event = events::warning(events::reference(api_version, &id, &meta.uid), "Admission", reason, note);
    event.metadata.generate_name = Some(format!("{REPORTER}-"));
    event.metadata.annotations =
        Some(release.into_iter().chain([(RULES_ANNOTATION.into(), rules.join(","))]).collect());
    event
}

async fn send_all(mut queued: mpsc::Receiver<Box<Event>>, access: Arc<ApiAccess>, metrics: Arc<Metrics>) {
    while let Some(event) = queued.recv().await {
        let api =
            Api::<Event>::namespaced(access.reader().client, event.metadata.namespace.as_deref().unwrap_or_default());
        let sent = tokio::time::timeout(SEND_TIMEOUT, api.create(&PostParams::default(), &event)).await;
        match sent.map_err(anyhow::Error::from).and_then(|answer| Ok(answer?)) {
            Ok(_) => metrics.count_event("sent"),
            Err(error) => {
                tracing::warn!(%error, "cannot send an Event");
                metrics.count_event("failed");
            }
        }
        tokio::time::sleep(PAUSE).await;
    }
}
