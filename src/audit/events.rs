//! One Event for each notice of an error. The Event is named after the notice's id, so that no pass or process creates
//! it twice.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use k8s_openapi::jiff::Timestamp;
use kube::api::ListParams;
use serde::Deserialize;

use super::notice::Notice;
use super::status::Status;
use super::stored::{Publication, Resource, Verb, Write, in_turns};
use crate::cluster::gate_protocol::{REPORTER, RULES_ANNOTATION};
use crate::cluster::{Reader, events};
use crate::model::{Meta, unix_seconds};
use crate::prelude::*;

/// The API server deletes an Event an hour after its last write. We renew it earlier, to leave time for passes that
/// fail.
const RENEW_WITHIN: Duration = Duration::from_secs(45 * 60);
/// If objects of one kind in one namespace share a fault, at most this many get an Event.
pub const MAX_OF_ONE_FAULT: usize = 20;
pub const MAX_IN_NAMESPACE: usize = 200;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Stored {
    metadata: Meta,
    series: Option<Series>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Series {
    count: i32,
    last_observed_time: String,
}

pub async fn publish(reader: &Reader, what: &Publication<'_>, interval: Duration, status: &Status) -> Option<String> {
    let events = Resource { reader, api_version: "events.k8s.io/v1", plural: "events" };
    events.reconcile(ListParams::default(), status, |stored| plan(what, stored, interval)).await
}

/// What a notice needs.
enum Step {
    Create,
    /// An Event's note cannot be edited.
    Replace,
    Renew(Value),
}

/// Namespaces take turns, so that the writes of one pass reach them all.
pub fn plan<'a>(
    what: &'a Publication<'a>,
    stored: Vec<Stored>,
    interval: Duration,
) -> impl Iterator<Item = Write> + 'a {
    let with_key = |event: Stored| ((event.metadata.namespace.clone(), event.metadata.name.clone()), event);
    let mut unwanted: BTreeMap<_, _> = stored.into_iter().map(with_key).collect();
    let mut steps = Vec::new();
    for notice in chosen(what, |notice| unwanted.contains_key(&key(notice))) {
        let step = match unwanted.remove(&key(notice)) {
            None => Some(Step::Create),
            Some(event) if what.has_news_for(&event.metadata, notice.digest) => Some(Step::Replace),
            Some(event) => renewal(&event, what.now, interval).map(Step::Renew),
        };
        steps.extend(step.map(|step| (notice, step)));
    }
    let writes = in_turns(steps, usize::MAX, |&(notice, _)| notice.namespace()).into_iter().map(|(notice, step)| {
        let (namespace, name) = key(notice);
        let verb = match step {
            Step::Create => Verb::Create(event(&name, notice, what)),
            Step::Replace => Verb::Replace(event(&name, notice, what)),
            Step::Renew(patch) => Verb::Merge(patch),
        };
        Write { namespace, name, verb }
    });
    let fixed = unwanted.into_values().filter(|event| what.may_overrule(&event.metadata));
    let deletions = fixed.map(|event| Write::to(&event.metadata, Verb::Delete)).collect();
    writes.chain(in_turns(deletions, usize::MAX, |write| write.namespace.clone()))
}

/// The notices that get an Event. In a namespace, faults and kinds take turns. A notice that has an Event keeps it.
fn chosen<'a>(what: &Publication<'a>, has_event: impl Fn(&Notice) -> bool) -> Vec<&'a Notice> {
    let mut errors = what.notices.clone();
    errors.retain(|notice| notice.severity == Severity::Deny && !notice.uid.is_empty());
    errors.sort_by_cached_key(|&notice| (!has_event(notice), !notice.is_root(), &notice.object));
    let few = in_turns(errors, MAX_OF_ONE_FAULT, |&notice| (notice.namespace(), notice.object.kind, notice.fault));
    let mixed = in_turns(few, MAX_IN_NAMESPACE, |&notice| (notice.namespace(), notice.object.kind));
    in_turns(mixed, MAX_IN_NAMESPACE, |&notice| notice.namespace())
}

/// The namespace and name of its Event.
fn key(notice: &Notice) -> (String, String) {
    let namespace = if notice.namespace().is_empty() { "default" } else { notice.namespace() };
    (namespace.into(), format!("{REPORTER}-audit-{}", notice.id))
}

fn event(name: &str, notice: &Notice, what: &Publication<'_>) -> Value {
    let reason = if notice.is_root() { "ProblemFound" } else { "Blocked" };
    let mut event = events::warning(what.reference(notice), "Audit", reason, notice.note.to_string());
    let mut annotations = what.annotations(notice.digest);
    annotations.insert(RULES_ANNOTATION.into(), notice.rule.into());
    event.metadata.name = Some(name.into());
    event.metadata.labels = Some(what.labels());
    event.metadata.annotations = Some(annotations);
    json!(event)
}

/// The patch that renews the Event, if the next pass would be too late to renew it.
fn renewal(event: &Stored, now: i64, interval: Duration) -> Option<Value> {
    let written = event.series.as_ref().and_then(|series| unix_seconds(&series.last_observed_time));
    let age = u64::try_from(now - written.or(event.metadata.created())?).ok()?;
    let count = event.series.as_ref().map_or(1, |series| series.count).saturating_add(1);
    let series = json!({"series": {"count": count, "lastObservedTime": MicroTime(Timestamp::now())}});
    (Duration::from_secs(age) + interval >= RENEW_WITHIN).then_some(series)
}
