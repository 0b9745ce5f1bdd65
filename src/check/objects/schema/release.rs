//! What Flux's CRD refuses in a HelmRelease.

use super::{fields, require, shapes};
use crate::prelude::*;
use crate::rules::files::invalid_field;

pub fn check(root: &Node<'_>, is_whole: bool, findings: &mut Vec<Finding>) {
    let Some(spec) = root.get(&["spec"]) else { return };
    fields::check(spec, &shapes::RELEASE_SPEC, path!["spec"], findings);
    if spec.text_at(&["chart", "spec", "sourceRef", "kind"]) == Kind::OCIRepository.name() {
        let path = path!["spec", "chart", "spec", "sourceRef", "kind"];
        if let Some(finding) = findings.iter_mut().find(|finding| finding.path == path) {
            finding.fix =
                "Replace chart with chartRef: {kind: OCIRepository, name: ...}. The OCIRepository then gives \
                 the chart and its version."
                    .into();
        }
    }
    if !is_whole {
        return;
    }
    let (has_chart, has_ref) = (spec.get(&["chart"]).is_some(), spec.get(&["chartRef"]).is_some());
    let mut out = Findings::new(&invalid_field::RULE, findings);
    match root.text_at(&["apiVersion"]).ends_with("/v2beta1") {
        true if !has_chart => {
            let fix = "Write apiVersion: helm.toolkit.fluxcd.io/v2, which needs Flux 2.3 or later.";
            out.deny(
                path!["spec", "chartRef"],
                "Flux's v2beta1 requires chart, and does not accept chartRef in its place.",
                fix,
            );
        }
        false if has_chart && has_ref => {
            out.deny(
                path!["spec", "chartRef"],
                "Flux refuses a release with both chart and chartRef.",
                "Keep one of them.",
            );
        }
        _ => {}
    }
    let required: &[&[&str]] = match has_ref {
        true => &[&["chartRef", "kind"], &["chartRef", "name"]],
        false if spec.text_at(&["chart", "kind"]) == Kind::OCIRepository.name() => &[&["chart", "spec", "url"]],
        false => &[
            &["chart", "spec", "chart"],
            &["chart", "spec", "sourceRef", "kind"],
            &["chart", "spec", "sourceRef", "name"],
        ],
    };
    for keys in required {
        require(spec, &path!["spec"], keys, "Add it.", findings);
    }
}
