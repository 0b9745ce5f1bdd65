//! A finding in the JSON of `check` and `doctor`.

use serde::Serialize;
use serde_json::{Value, json};

use crate::model::{Exemption, Severity};
use crate::rules::{Edit, Finding, disclosure};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct JsonFinding<'a> {
    pub rule: &'static str,
    pub severity: Severity,
    pub kind: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
    pub path: String,
    pub message: String,
    /// All of the fix, in words. The next three have its parts.
    pub fix: String,
    pub edits: Vec<Value>,
    pub commands: Vec<String>,
    pub alternatives: &'a [String],
    pub file: Option<&'a str>,
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub would_deny: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exemption: Option<&'a Exemption>,
}

impl<'a> JsonFinding<'a> {
    pub fn new(finding: &'a Finding) -> Self {
        Self {
            rule: finding.rule.id,
            severity: finding.severity,
            kind: finding.subject_kind(),
            namespace: &finding.subject.namespace,
            name: &finding.subject.name,
            path: finding.path.to_string(),
            message: finding.evidence.iter().fold(finding.message.clone(), |message, more| message + " " + more),
            fix: finding.fix.to_string(),
            edits: finding.fix.edits.iter().map(|own| edit(own, finding)).collect(),
            commands: finding.fix.commands.iter().map(ToString::to_string).collect(),
            alternatives: &finding.fix.alternatives,
            file: finding.location.as_ref().map(|location| &*location.file),
            line: finding.location.as_ref().map(|location| location.line),
            would_deny: finding.would_deny,
            exemption: finding.exemption.as_deref(),
        }
    }
}

/// A value that may be a credential is left out, as it is in the output of `--fix`.
fn edit(edit: &Edit, finding: &Finding) -> Value {
    let is_public = |path| disclosure::shows_value(finding.rule, path, finding.subject.kind);
    match edit {
        Edit::Set { path, value } if is_public(path) && is_public(&finding.path) && disclosure::is_flat(value) => {
            json!({"op": "set", "path": path.pointer(), "value": value})
        }
        Edit::Set { path, .. } => json!({"op": "set", "path": path.pointer()}),
        Edit::Remove { path } => json!({"op": "remove", "path": path.pointer()}),
        Edit::Move { from, to } => json!({"op": "move", "from": from.pointer(), "path": to.pointer()}),
    }
}
