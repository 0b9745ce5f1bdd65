//! The form and the pace of the Events that `serve` and `audit` write.

use std::time::Duration;

use k8s_openapi::api::core::v1::ObjectReference;
use k8s_openapi::api::events::v1::Event;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use k8s_openapi::jiff::Timestamp;
use kube::api::ObjectMeta;

use super::gate_protocol::REPORTER;
use crate::model::ObjectRef;

/// The API server rejects a longer text.
pub const MAX_NOTE_BYTES: usize = 1024;
/// The pause between two writes.
pub const PAUSE: Duration = Duration::from_millis(50);
pub const SEND_TIMEOUT: Duration = Duration::from_secs(10);

/// At most `bytes` long, with dots for what is left out.
pub fn cut(mut text: String, bytes: usize) -> String {
    if text.len() > bytes {
        text.truncate(text.floor_char_boundary(bytes.saturating_sub(3)));
        text.push_str("...");
    }
    text
}

/// `kubectl describe` finds an Event by the `uid`, which is empty for an object that is not stored.
pub fn reference(api_version: String, id: &ObjectRef, uid: &str) -> ObjectReference {
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    ObjectReference {
        api_version: Some(api_version),
        kind: Some(id.kind.name().into()),
        namespace: given(&id.namespace),
        name: given(&id.name),
        uid: given(uid),
        ..ObjectReference::default()
    }
}

/// It has no name yet. One about a cluster-scoped object goes into `default`, as Kubernetes' own do.
pub fn warning(regarding: ObjectReference, action: &str, reason: &str, note: String) -> Event {
    let namespace = regarding.namespace.clone().or_else(|| Some("default".into()));
    Event {
        metadata: ObjectMeta { namespace, ..ObjectMeta::default() },
        regarding: Some(regarding),
        type_: Some("Warning".into()),
        action: Some(action.into()),
        reason: Some(reason.into()),
        note: Some(note),
        event_time: Some(MicroTime(Timestamp::now())),
        reporting_controller: Some(REPORTER.into()),
        reporting_instance: Some(std::env::var("HOSTNAME").unwrap_or_else(|_| REPORTER.into())),
        ..Event::default()
    }
}

/// Sidecars report this as an error, and succeed at the next attempt.
pub fn is_write_conflict(error: &str) -> bool {
    error.contains("the object has been modified")
}
