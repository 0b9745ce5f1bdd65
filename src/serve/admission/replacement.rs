//! Updates that Kubernetes refuses. Flux with `force`, Argo CD's `Force` and `kubectl apply --force` answer that by
//! deleting the object and creating it again. They do not do so after a 403, so we answer 403 where it would do harm.

use super::caller::Treatment;
use super::{Change, Decision, Outcome, Request, refusal};
use crate::prelude::*;
use crate::rules::change::repeats_last_apply;
use crate::rules::{self, Update};

/// Any other update keeps Kubernetes' own answer, on which `force` relies.
/// `of_update` is from before the policy, which does not affect what Kubernetes refuses.
pub(super) fn draft(
    request: &Request<'_>,
    update: &Update<'_>,
    of_update: &[Finding],
    engine: &Engine<'_>,
) -> Option<Decision> {
    let refusals: Vec<_> = of_update.iter().filter(|finding| finding.rule.has(Trait::RefusedAsInvalid)).collect();
    let field = &refusals.first()?.path;
    let denial = |decision: Decision, remark: String| {
        (decision.outcome == Outcome::Deny).then_some(Decision { remark: Some(remark), ..decision })
    };
    let kind = update.new.kind;

    // If we denied the new object, nothing would be left.
    let replacement = Change { new: as_created(update.new), old: None };
    let findings = rules::evaluate(&replacement.new, &engine.cx);
    // A replacement is not a dry run, whatever this request is.
    let admits_classless = refusal::treatment(request) == Treatment::Admit && request.version.assigns_default_later();
    let remark = format!(
        "Kubernetes does not let {field} change, and storage-gate would deny a replacement for the reason above. The \
        stored {kind} stays as it is."
    );
    denial(refusal::for_caller(findings, &replacement, request, engine, admits_classless), remark).or_else(|| {
        // Nobody has asked for a new object if only the stored one has changed, as after `grow` or `doctor --fix`.
        let is_outdated = refusals.iter().all(|finding| repeats_last_apply(update, &finding.path, &engine.cx));
        let lost = lost_with(update).filter(|_| is_outdated)?;
        let remark = format!(
            "The {kind} was changed in the cluster after its manifest was last applied. Copy the cluster's value into \
            the manifest. storage-gate denies this update, because a forced apply would delete {lost}."
        );
        let findings = refusals.into_iter().cloned().collect();
        denial(refusal::for_caller(findings, request.change, request, engine, false), remark)
    })
}

/// The PVCs with data that are deleted together with the stored object.
fn lost_with(update: &Update<'_>) -> Option<&'static str> {
    match update.stored.as_a::<Claim>() {
        Some(claim) => (!claim.spec.volume_name.is_empty()).then_some("the PVC"),
        None => (update.stored_json["spec"]["persistentVolumeClaimRetentionPolicy"]["whenDeleted"] == "Delete")
            .then_some("all its PVCs"),
    }
}

/// The object without the fields that Kubernetes added after it was created.
fn as_created(object: &Object) -> Object {
    let mut object = object.clone();
    object.meta_mut().uid.clear();
    if let Body::Claim(claim) = &mut object.body {
        let claim = Arc::make_mut(claim);
        claim.status = Default::default();
        if claim.metadata.annotation("pv.kubernetes.io/bound-by-controller").is_some() {
            claim.spec.volume_name.clear();
        }
    }
    object
}
