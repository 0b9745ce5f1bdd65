//! One report for each namespace with a notice and one for the cluster, in each report API that is served.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use kube::api::ListParams;
use serde_json::{Value, json};

use super::hash::Hash;
use super::notice::Notice;
use super::status::Status;
use super::stored::{Publication, Resource, Verb, Write};
use crate::cluster::Reader;
use crate::cluster::gate_protocol::REPORTER;
use crate::model::{Named, Severity};

/// The chart grants permissions only on reports of this name.
const NAME: &str = "storage-gate";
/// Even with the longest notes and names, a report of this size is well within etcd's 1.5 MiB.
pub const MAX_RESULTS: usize = 400;

pub struct ReportKind {
    group: &'static str,
    /// The versions whose results have the shape that we write, the most widely read first.
    versions: &'static [&'static str],
    kind: &'static str,
    plural: &'static str,
    is_namespaced: bool,
}

const OPEN: ReportKind = ReportKind {
    group: "openreports.io",
    versions: &["v1alpha1"],
    kind: "Report",
    plural: "reports",
    is_namespaced: true,
};
const POLICY: ReportKind = ReportKind {
    group: "wgpolicyk8s.io",
    versions: &["v1alpha2", "v1beta1"],
    kind: "PolicyReport",
    plural: "policyreports",
    is_namespaced: true,
};
pub const KINDS: [ReportKind; 4] = [
    OPEN,
    ReportKind { kind: "ClusterReport", plural: "clusterreports", is_namespaced: false, ..OPEN },
    POLICY,
    ReportKind { kind: "ClusterPolicyReport", plural: "clusterpolicyreports", is_namespaced: false, ..POLICY },
];

/// Returns what failed.
pub async fn publish(reader: &Reader, what: &Publication<'_>, status: &Status) -> Vec<String> {
    let mut troubles = Vec::new();
    for kind in &KINDS {
        let served = reader.resources(Some(kind.group)).await.unwrap_or_else(|error| {
            troubles.push(format!("cannot tell whether {} are served: {error}", kind.plural));
            Vec::new()
        });
        let is_served =
            |wanted: &String| served.iter().any(|(at, resource)| at == wanted && resource.name == kind.plural);
        let Some(api_version) = kind.versions.iter().map(|version| format!("{}/{version}", kind.group)).find(is_served)
        else {
            continue;
        };
        let reports = Resource { reader, api_version: &api_version, plural: kind.plural };
        let ours = ListParams::default().fields(&format!("metadata.name={NAME}"));
        troubles.extend(reports.reconcile(ours, status, |stored| kind.plan(&api_version, what, stored)).await);
    }
    troubles
}

impl ReportKind {
    pub fn plan<'a>(
        &'a self,
        api_version: &'a str,
        what: &'a Publication<'a>,
        stored: Vec<Named>,
    ) -> impl Iterator<Item = Write> + 'a {
        let mut unwanted: HashMap<_, _> =
            stored.into_iter().map(|it| (it.metadata.namespace.clone(), it.metadata)).collect();
        let mut by_namespace = BTreeMap::<_, Vec<_>>::new();
        for notice in what.notices.iter().filter(|notice| notice.namespace().is_empty() != self.is_namespaced) {
            by_namespace.entry(notice.namespace()).or_default().push(*notice);
        }
        let mut changed = Vec::new();
        for (namespace, mut notices) in by_namespace {
            notices.sort_by_key(|notice| (Reverse(notice.severity), !notice.is_root(), &notice.object, notice.id));
            let annotations = what.annotations(Hash::of(notices.iter().map(|notice| notice.digest.to_string())));
            let stands = unwanted.remove(namespace).is_some_and(|stored| {
                !what.may_overrule(&stored)
                    || annotations.iter().all(|(key, value)| stored.annotation(key) == Some(value))
            });
            changed.extend((!stands).then_some((namespace, notices, annotations)));
        }
        let writes = changed.into_iter().map(move |(namespace, notices, annotations)| {
            let errors = notices.iter().filter(|notice| notice.severity == Severity::Deny).count();
            let report = json!({
                "apiVersion": api_version,
                "kind": self.kind,
                "metadata": {"name": NAME, "labels": what.labels(), "annotations": annotations},
                "summary": {"pass": 0, "fail": errors, "warn": notices.len() - errors, "error": 0, "skip": 0},
                "results": Vec::from_iter(notices.iter().take(MAX_RESULTS).map(|notice| result(notice, what))),
            });
            Write { namespace: namespace.into(), name: NAME.into(), verb: Verb::Apply(report) }
        });
        let fixed = unwanted.into_values().filter(|stored| what.may_overrule(stored));
        writes.chain(fixed.map(|stored| Write::to(&stored, Verb::Delete)))
    }
}

fn result(notice: &Notice, what: &Publication<'_>) -> Value {
    let (result, severity) = if notice.severity == Severity::Deny { ("fail", "high") } else { ("warn", "low") };
    // Policy Reporter alerts once for each `resultID`.
    let mut properties = BTreeMap::from([("resultID", notice.id.to_string())]);
    properties.extend(notice.cause.as_ref().map(|cause| ("cause", cause.to_string())));
    json!({
        "source": REPORTER,
        "category": "Storage",
        "policy": notice.rule,
        "result": result,
        "severity": severity,
        "message": notice.note,
        "resources": [what.reference(notice)],
        "properties": properties,
        "timestamp": {"seconds": what.now, "nanos": 0},
    })
}
