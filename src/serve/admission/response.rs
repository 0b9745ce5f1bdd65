//! The AdmissionReview that goes back, and the words in it.

use base64::Engine;
use serde::Serialize;

use super::{Change, Decision, Outcome, Skipped};
use crate::prelude::*;

/// Enough findings to fix an object in one go. It also limits the response to a huge object.
pub(super) const MAX_SHOWN: usize = 25;
/// Once the warnings of a request pass 4096 characters, Kubernetes cuts each to 256. We leave some room for other
/// webhooks.
const MAX_WARNING_BYTES: usize = 3600;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<'a> {
    api_version: &'static str,
    kind: &'static str,
    response: Response<'a>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Response<'a> {
    uid: &'a str,
    allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch_type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Status {
    code: u16,
    reason: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Details>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Details {
    retry_after_seconds: u32,
}

/// For a review that we skip, or answer without checking.
pub fn admit(uid: &str, warnings: Vec<String>) -> Vec<u8> {
    encode(Response { uid, allowed: true, warnings, ..Response::default() })
}

pub fn respond(uid: &str, change: &Change, decision: &Decision) -> Vec<u8> {
    let mut response = Response { uid, allowed: !decision.refuses(), ..Response::default() };
    response.warnings = warnings(&change.subject(), decision);

    // Flux with `force` deletes an object after a 409 or 422, so we use only 403 and 429.
    let status =
        |code, reason, details| Status { code, reason, message: refusal(&change.subject(), decision), details };
    match &decision.outcome {
        Outcome::Admit => {}
        Outcome::Deny => response.status = Some(status(403, "Forbidden", None)),
        Outcome::Hold(seconds) | Outcome::Retry(seconds) => {
            response.status = Some(status(429, "TooManyRequests", Some(Details { retry_after_seconds: *seconds })));
        }
        Outcome::Patch(patch) => {
            response.patch_type = Some("JSONPatch");
            response.patch =
                Some(base64::prelude::BASE64_STANDARD.encode(serde_json::to_vec(patch).unwrap_or_default()));
        }
    }
    if decision.is_unchecked() {
        response.warnings.push(describe_unread(&change.subject(), decision));
    }
    encode(response)
}

/// We cannot check an object that we cannot decode. The error's text is left out, because it would quote the value.
pub fn respond_undecoded(uid: &str, kind: Kind, error: &serde_json::Error) -> Vec<u8> {
    let at = error.column();
    admit(
        uid,
        vec![format!(
            "storage-gate could not read this {kind} and admitted it unchecked: unexpected JSON at column {at}."
        )],
    )
}

/// The object, the field, the cause and the rule. Helm's own error does not name the object.
fn describe(subject: &ObjectRef, finding: &Finding) -> String {
    format!("{subject}, {}: {} [{}]", finding.path, finding.message, finding.rule.id)
}

/// The finding with this wording of its fix. Commands that do not fit in `room` bytes are left out, and never cut.
pub fn with_fix(subject: &ObjectRef, finding: &Finding, fix: &str, room: usize) -> String {
    let (description, summary) = (describe(subject, finding), &finding.fix.summary);
    let whole = format!("{description} Fix: {fix}");
    match whole.len() <= room || finding.fix.commands.is_empty() {
        true => whole,
        false => format!("{description} Fix: {summary}. `storage-gate check --cluster` prints the commands."),
    }
}

/// As many warnings as Kubernetes passes on uncut. Denials that the mode `warn` softened come first.
fn warnings(subject: &ObjectRef, decision: &Decision) -> Vec<String> {
    let spared = decision.with_severity(Severity::Deny).filter_map(|finding| Some((decision.would?.lead(), finding)));
    let all = spared.chain(decision.with_severity(Severity::Warn).map(|finding| (String::new(), finding)));
    let (mut room, mut shown) = (MAX_WARNING_BYTES, Vec::new());
    for (lead, finding) in all.clone().take(MAX_SHOWN) {
        let (fix, left) = (finding.fix.to_string().replace('\n', " "), room.saturating_sub(lead.len()));
        let warning = lead + &with_fix(subject, finding, &fix, left);
        if warning.len() > room && !shown.is_empty() {
            break;
        }
        room = room.saturating_sub(warning.len());
        shown.push(without_flux_triggers(&text::printable(&warning)));
    }
    shown.extend(left_out(all.count() - shown.len()));
    shown
}

fn left_out(count: usize) -> Option<String> {
    (count > 0).then(|| format!("... and {count} more. `storage-gate check` shows them all."))
}

/// Flux with `force` deletes an object if the error has these words, and a user's own key or value could contain them.
fn without_flux_triggers(text: &str) -> String {
    text.replace("is immutable", "is-immutable").replace("immutable field", "immutable-field")
}

pub fn describe_unread(subject: &ObjectRef, decision: &Decision) -> String {
    let kinds = decision.unread.iter().map(|kind| kind.plural()).collect::<Vec<_>>().join(", ");
    if decision.refuses() {
        return format!(
            "storage-gate could not read {kinds} just now, so its answer on {subject} is not final. Send the request again."
        );
    }
    let unread =
        format!("storage-gate could not read {kinds}, so it admitted {subject} without the checks that need them.");
    let skipped = decision.skipped.map(|skipped| {
        let how = match skipped {
            Skipped::TooMuchWork => "partly unchecked, because comparing it with the cluster is too much work".into(),
            Skipped::TooLarge(kind) => format!("unchecked against a {kind} that is too large to keep in memory"),
            Skipped::Busy => "unchecked, because the webhook was busy with other requests".into(),
        };
        format!("storage-gate admitted {subject} {how}. `storage-gate check --cluster` has no such limit.")
    });
    (!kinds.is_empty()).then_some(unread).into_iter().chain(skipped).collect::<Vec<_>>().join(" ")
}

fn refusal(subject: &ObjectRef, decision: &Decision) -> String {
    let paragraph = |finding: &Finding| format!("{}\nFix: {}", describe(subject, finding), finding.fix);
    let mut paragraphs: Vec<_> = decision.with_severity(Severity::Deny).take(MAX_SHOWN).map(paragraph).collect();
    paragraphs.extend(left_out(decision.with_severity(Severity::Deny).count() - paragraphs.len()));
    paragraphs.extend(decision.remark.clone());
    paragraphs.extend(matches!(decision.outcome, Outcome::Retry(_)).then(|| describe_unread(subject, decision)));
    without_flux_triggers(&paragraphs.join("\n\n"))
}

fn encode(response: Response<'_>) -> Vec<u8> {
    let mut body = Vec::with_capacity(256);
    // Strings and numbers written to memory cannot fail.
    let _ = serde_json::to_writer(
        &mut body,
        &Envelope { api_version: "admission.k8s.io/v1", kind: "AdmissionReview", response },
    );
    body
}
