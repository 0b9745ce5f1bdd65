//! What the API server would refuse in a StorageClass, a PV, a PVC, a workload's storage, a HelmRelease or a
//! Kustomization.

mod claim;
mod constraints;
mod edits;
mod fields;
mod pod;
mod release;
mod shapes;
mod syntax;
mod volume;

use std::fmt::Display;

use crate::prelude::*;
use crate::rules::files::{invalid_field, missing_field};
use crate::yaml::Value;

/// How much of the applied object a document contains.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Fragment,
    /// The object is complete, but a kustomization may still patch it.
    Base,
    Whole,
}

pub fn check(object: &Object, node: &Node<'_>, extent: Extent) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(workload) = object.as_a().filter(|_| extent != Extent::Fragment) {
        // Only a patch lacks the selector that these kinds require.
        let lacks_selector = object.kind.group() == "apps" && node.get(&["spec", "selector"]).is_none();
        pod::check(workload, node, extent == Extent::Base || lacks_selector, &mut findings);
    }
    match object.kind {
        Kind::HelmRelease => release::check(node, extent != Extent::Fragment, &mut findings),
        Kind::Kustomization => {
            if let Some(spec) = node.get(&["spec"]) {
                fields::check(spec, &shapes::KUSTOMIZATION_SPEC, path!["spec"], &mut findings);
            }
        }
        Kind::StorageClass => {
            fields::check(node, &shapes::CLASS, path![], &mut findings);
            require_name(node, &path![], &mut findings);
            let fix = "Name the driver, such as provisioner: ebs.csi.aws.com";
            require(node, &path![], &["provisioner"], fix, &mut findings);
        }
        Kind::PersistentVolumeClaim => check_named_claim(node, &path![], &mut findings),
        Kind::PersistentVolume => volume::check(node, extent, &mut findings),
        Kind::StatefulSet => {
            let templates = node.get(&["spec", "volumeClaimTemplates"]).map_or(&[][..], Node::items);
            for (index, template) in templates.iter().enumerate() {
                check_named_claim(template, &path!["spec", "volumeClaimTemplates", index], &mut findings);
            }
        }
        _ => {}
    }
    findings
}

fn check_named_claim(claim: &Node<'_>, at: &FieldPath, findings: &mut Vec<Finding>) {
    require_name(claim, at, findings);
    claim::check_claim(claim, at, findings);
}

fn refuse(at: FieldPath, problem: impl Display, fix: impl Into<Fix>, findings: &mut Vec<Finding>) {
    Findings::new(&invalid_field::RULE, findings).deny(at, format!("{problem}, so Kubernetes refuses it."), fix);
}

fn require_name(object: &Node<'_>, at: &FieldPath, findings: &mut Vec<Finding>) {
    if object.get(&["metadata", "generateName"]).is_none() {
        require(object, at, &["metadata", "name"], "Give it a name.", findings);
    }
}

fn require(object: &Node<'_>, at: &FieldPath, keys: &[&'static str], fix: &str, findings: &mut Vec<Finding>) {
    let is_empty = |node: &Node<'_>| match &node.value {
        Value::List(items) => items.is_empty(),
        _ => node.written() == Some(""),
    };
    // A parent that is not a map has its own finding, or is still to be filled in.
    let mut parents = (0..keys.len()).filter_map(|length| object.get(&keys[..length]));
    if !object.get(keys).is_none_or(is_empty)
        || parents.any(|parent| !parent.is_map() || parent.entries().iter().any(|entry| is_placeholder(&entry.key)))
    {
        return;
    }
    let field = FieldPath(keys.iter().copied().map(Step::from).collect());
    let message = format!("{field} is missing, and Kubernetes requires it.");
    Findings::new(&missing_field::RULE, findings).deny(at.join(field), message, fix);
}
