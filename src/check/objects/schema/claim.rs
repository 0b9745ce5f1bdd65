//! What the API server refuses in a PVC or a claim template.

use super::{fields, refuse, require, shapes};
use crate::model::{Size, is_dns_subdomain};
use crate::prelude::*;
use crate::rules::files::invalid_field;

pub fn check_claim(claim: &Node<'_>, at: &FieldPath, findings: &mut Vec<Finding>) {
    fields::check(claim, &shapes::CLAIM, at.clone(), findings);
    require(claim, at, &["spec", "accessModes"], "Add it, such as accessModes: [ReadWriteOnce]", findings);
    let fix = "Request a size, such as resources: {requests: {storage: 10Gi}}";
    require(claim, at, &["spec", "resources", "requests", "storage"], fix, findings);
    for field in ["dataSource", "dataSourceRef"] {
        // Kubernetes drops a `dataSource` of another kind, and a `dataSourceRef` with a namespace, before it validates.
        let is_kept = |source: &Node<'_>| {
            let kind = Kind::find(source.text_at(&["apiGroup"]), source.text_at(&["kind"]));
            match field {
                "dataSourceRef" => source.text_at(&["namespace"]).is_empty(),
                _ => matches!(kind, Some(Kind::PersistentVolumeClaim | Kind::VolumeSnapshot)),
            }
        };
        if claim.get(&["spec", field]).is_some_and(is_kept) {
            require(claim, at, &["spec", field, "name"], "Name the object to copy from.", findings);
        }
    }
    check_source_ref(claim, at, findings);
    check_requests(claim, at, findings);
}

fn check_source_ref(claim: &Node<'_>, at: &FieldPath, findings: &mut Vec<Finding>) {
    let Some(source) = claim.get(&["spec", "dataSourceRef"]).filter(|source| !source.any_text(&is_placeholder)) else {
        return;
    };
    let (path, mut out) = (at.join(path!["spec", "dataSourceRef"]), Findings::new(&invalid_field::RULE, findings));
    // Kubernetes treats an empty `apiGroup` and a missing one as different.
    let differs = |other: &Node<'_>| {
        let differs_in = |key| other.get(&[key]).and_then(Node::written) != source.get(&[key]).and_then(Node::written);
        !other.any_text(&is_placeholder) && ["apiGroup", "kind", "name"].into_iter().any(differs_in)
    };
    // Kubernetes drops a `dataSourceRef` with a namespace before it validates.
    if !source.is_map() || !source.text_at(&["namespace"]).is_empty() {
        return;
    }
    let group = source.text_at(&["apiGroup"]);
    if group.is_empty() && source.text_at(&["kind"]) != Kind::PersistentVolumeClaim.name() {
        out.deny(
            path,
            "Without an apiGroup, Kubernetes accepts only the kind PersistentVolumeClaim in dataSourceRef.",
            "Write that kind, or add the kind's apiGroup: a VolumeSnapshot's is snapshot.storage.k8s.io",
        );
    } else if claim.get(&["spec", "dataSource"]).is_some_and(differs) {
        out.deny(path, "Kubernetes refuses a dataSourceRef that differs from dataSource.", "Keep one of them.");
    } else if !group.is_empty() && !is_dns_subdomain(group) {
        let path = path.join(path!["apiGroup"]);
        let meant = group.split('/').next().filter(|meant| meant.contains('.') && is_dns_subdomain(meant));
        let edit = meant.filter(|_| claim.get(&["spec", "dataSource"]).is_none()).map(|it| Edit::set(path.clone(), it));
        let fix = format!("Write it with no version, such as {}.", meant.unwrap_or(Kind::VolumeSnapshot.group()));
        refuse(path, format!("{} is not a valid apiGroup", quoted(group)), Fix::new(fix).safely(edit), findings);
    } else {
        require(source, &path, &["kind"], "Name the kind of the object to copy from.", findings);
    }
}

/// `requests` accepts any key, so a field that is indented there by mistake fails because of its value.
fn check_requests(claim: &Node<'_>, at: &FieldPath, findings: &mut Vec<Finding>) {
    let requests = claim.get(&["spec", "resources", "requests"]).map_or(&[][..], Node::entries);
    let is_quantity = |node: &Node<'_>| node.is_null() || node.written().and_then(|it| Size::new(it).nanos()).is_some();
    for entry in requests.iter().filter(|entry| entry.key != "storage" && !is_quantity(&entry.node)) {
        let fix = match shapes::CLAIM.home_of(&entry.key).as_deref() {
            Some([parents @ .., key]) if !parents.is_empty() => format!("Move {key} under {}.", parents.join(".")),
            _ => "Remove it.".into(),
        };
        Findings::new(&invalid_field::RULE, findings).deny(
            at.join(path!["spec", "resources", "requests", entry.key.to_string()]),
            format!("{} is under requests, where Kubernetes accepts only quantities.", quoted(&entry.key)),
            fix,
        );
    }
}
