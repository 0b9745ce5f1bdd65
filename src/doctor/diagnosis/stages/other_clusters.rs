//! Applications and Flux objects that deploy to another cluster, whose storage cannot be seen from this one.

use super::prelude::*;
use crate::doctor::facts::{Application, NotChecked};

/// One entry for each kind. It names the objects of that kind that are in scope.
pub fn not_checked(analysis: &Analysis<'_>) -> Vec<NotChecked> {
    let facts = analysis.facts;
    // Argo CD may know this cluster under another name.
    let is_here = |id: &ObjectRef, application: &Application| {
        application.destination.is_local()
            || application.resources.keys().any(|object| analysis.owners.is_applied_by(object, id))
    };
    let of_argo = facts.applications.iter().filter(|(id, application)| !is_here(id, application)).map(|(id, _)| id);
    let of_flux = facts.flux.iter().filter(|(_, object)| object.is_remote()).map(|(id, _)| id);
    let remote: Vec<_> = of_argo.chain(of_flux).filter(|id| analysis.owners.is_in_scope(id)).collect();
    let of_kind = |kind: Kind| {
        let names = remote.iter().filter(|id| id.kind == kind).map(|id| format!("{}/{}", id.namespace, id.name));
        let names = text::listed(Vec::from_iter(names).iter().map(String::as_str));
        let reason = format!("the storage of {names} is in another cluster; run doctor there");
        (!names.is_empty()).then_some(NotChecked { kind: kind.name(), reason })
    };
    [Kind::Application, Kind::HelmRelease, Kind::Kustomization].into_iter().filter_map(of_kind).collect()
}
