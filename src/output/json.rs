//! A finding in the JSON of `check` and `doctor`.

use serde::Serialize;

use crate::model::{Exemption, Severity};
use crate::rules::Finding;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct JsonFinding<'a> {
    rule: &'static str,
    severity: Severity,
    kind: &'a str,
    namespace: &'a str,
    name: &'a str,
    path: String,
    message: String,
    fix: String,
    file: Option<&'a str>,
    line: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    would_deny: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    exemption: Option<&'a Exemption>,
}

impl<'a> JsonFinding<'a> {
    /// `fix` is the finding's fix as the command words it.
    pub fn new(finding: &'a Finding, fix: String) -> Self {
        Self {
            rule: finding.rule.id,
            severity: finding.severity,
            kind: finding.subject_kind(),
            namespace: &finding.subject.namespace,
            name: &finding.subject.name,
            path: finding.path.to_string(),
            message: finding.evidence.iter().fold(finding.message.clone(), |message, more| message + " " + more),
            fix,
            file: finding.location.as_ref().map(|location| &*location.file),
            line: finding.location.as_ref().map(|location| location.line),
            would_deny: finding.would_deny,
            exemption: finding.exemption.as_deref(),
        }
    }
}
