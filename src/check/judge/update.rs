//! What the API server receives when a manifest is applied over a stored object, and the findings on that update.

use serde_json::Map;

use super::before::StoredObject;
use crate::model::{BETA_CLASS_ANNOTATION, Meta, last_applied};
use crate::prelude::*;
use crate::rules::{self, Context, Update, deletion};

/// Kubernetes writes these fields into a PVC. Without a record of an earlier apply, we assume that Kubernetes set them.
const FILLED_IN: [&str; 4] = ["storageClassName", "volumeName", "dataSourceRef", BETA_CLASS_ANNOTATION];

pub fn evaluate(stored: &StoredObject, new: &Object, new_json: &Value, cx: &Context<'_>) -> Vec<Finding> {
    rules::evaluate_update(&Update { stored: &stored.object, new, stored_json: &stored.json, new_json }, cx)
}

/// `earlier` is the manifest that was applied last, where that is known.
pub fn applied(stored: &StoredObject, new: &Object, written: &Value, earlier: Option<&Value>) -> Value {
    let (mut applied, mut record) = (written.clone(), Record::of(&stored.json));
    record.last_applied = earlier.cloned().or(record.last_applied);
    if !new.meta().has_sync_option("Replace=true") {
        record.keep_rest(&stored.json, &mut applied, &mut Vec::new());
    }
    applied
}

pub(super) fn findings(stored: &StoredObject, new: &Object, written: &Value, cx: &Context<'_>) -> Vec<Finding> {
    let evaluate = |new_json: &Value| evaluate(stored, new, new_json, cx);
    let mut findings = evaluate(&applied(stored, new, written, None));
    let uid = &stored.object.meta().uid;
    if !uid.is_empty() && written["metadata"]["uid"] == **uid {
        let mut if_replaced = evaluate(written);
        if_replaced.retain(|finding| findings.iter().all(|known| known.identity() != finding.identity()));
        for finding in &mut if_replaced {
            soften(
                finding,
                "The input has the stored uid, so we assume that it replaces the stored object. \
                 An apply would keep the field.",
            );
        }
        findings.extend(if_replaced);
    }
    if deletion::forces(None, new.meta(), stored.object.meta()) {
        // Deleting a class and creating it again loses no data.
        findings.retain(|finding| new.kind != Kind::StorageClass || !finding.rule.has(Trait::RefusedAsInvalid));
        for finding in findings.iter_mut().filter(|finding| finding.rule.has(Trait::RefusedAsInvalid)) {
            soften(
                finding,
                "The object is marked for a forced update, so it will be deleted and created again, which can \
                 lose data.",
            );
        }
    }
    findings
}

fn soften(finding: &mut Finding, reason: &str) {
    finding.severity = Severity::Warn;
    finding.message = format!("{} {reason}", finding.message);
}

/// A Kustomization's `spec.ignore` does not count: Flux applies it only after a dry run of the whole object.
pub fn is_skipped_by_flux(stored: &Meta, new: &Meta) -> bool {
    stored.is_ignored_by_flux() || new.is_ignored_by_flux() || new.has_flux_mark("ssa", "IfNotPresent")
}

/// What a stored object says about who wrote its fields.
struct Record<'a> {
    last_applied: Option<Value>,
    managers: &'a [Value],
}

impl<'a> Record<'a> {
    fn of(stored: &'a Value) -> Self {
        let managers = items(&stored["metadata"]["managedFields"]);
        Self { last_applied: last_applied(stored), managers }
    }

    /// Adds to `new` each stored field that it leaves out and that no earlier apply wrote. A null in `new` stays, and
    /// removes the field.
    fn keep_rest(&self, stored: &'a Value, new: &mut Value, at: &mut Vec<&'a str>) {
        let (Value::Object(stored), Value::Object(new)) = (stored, new) else { return };
        for (key, value) in stored {
            at.push(key);
            if value.is_object() {
                self.keep_rest(value, new.entry(key).or_insert_with(|| Map::new().into()), at);
            } else if !new.contains_key(key) && !self.was_applied(at) {
                new.insert(key.clone(), value.clone());
            }
            at.pop();
        }
    }

    fn was_applied(&self, field: &[&str]) -> bool {
        if self.last_applied.is_none() && self.managers.is_empty() {
            return !field.iter().any(|key| FILLED_IN.contains(key));
        }
        let by_kubectl = self.last_applied.as_ref().and_then(|last| field.iter().try_fold(last, |at, key| at.get(key)));
        let mut owners = self.managers.iter().filter(|manager| owns(&manager["fieldsV1"], field));
        // Helm 3 patches, and removes what its last revision had.
        let applies = |owner: &Value| {
            owner["operation"] == "Apply" || owner["manager"] == "helm" || owner["manager"] == "helm-controller"
        };
        by_kubectl.is_some() || (owners.next().is_some_and(applies) && owners.next().is_none())
    }
}

/// An empty set of fields stands for all of an atomic value.
fn owns(fields: &Value, field: &[&str]) -> bool {
    let Some((key, rest)) = field.split_first() else { return true };
    fields
        .get(format!("f:{key}"))
        .is_some_and(|below| below.as_object().is_some_and(Map::is_empty) || owns(below, rest))
}
