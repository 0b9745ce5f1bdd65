//! A Pending PVC whose PV is Released, because an earlier PVC of the same name was deleted.

use super::prelude::*;
use crate::rules::binding::shortfalls;

/// The problem of that PV, if freeing the PV is all that the PVC needs.
pub fn problem(id: &ObjectRef, claim: &Claim, analysis: &Analysis<'_>) -> Option<Problem> {
    let is_named = |name: &str| claim.spec.volume_name == name;
    let volume = analysis.owners.released_from(id).find(|volume| {
        let is_kept = volume.spec.persistent_volume_reclaim_policy == "Retain";
        let would_fit = claim.class_name() == Some(volume.class_name()) && shortfalls(volume, claim).is_empty();
        is_named(&volume.metadata.name) || (is_named("") && is_kept && would_fit)
    })?;
    // The rule knows how to free a PV for a PVC that names it.
    let mut pinned = claim.clone();
    pinned.spec.volume_name.clone_from(&volume.metadata.name);
    let all = analysis.engine.judge(&Object { kind: id.kind, body: Body::Claim(Arc::new(pinned)) });
    let mut findings = all.into_iter().filter(Finding::is_reported);
    let subject = ObjectRef::of(Kind::PersistentVolume, &volume.metadata);
    let is_cause = |finding: &Finding| finding.effect == Effect::ClaimPending && finding.related.contains(&subject);
    let finding = findings.find(|finding| is_cause(finding) && !finding.fix.commands.is_empty())?;
    Some(advice::root_cause(&subject, &finding, analysis).at(path!["spec", "claimRef", "uid"]))
}
