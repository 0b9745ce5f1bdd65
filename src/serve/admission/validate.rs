//! `/validate`: the rules' findings, then the answer that suits this caller.

use super::caller::Treatment;
use super::refusal::{self, lacks_default};
use super::{Decision, Outcome, Request};
use crate::prelude::*;
use crate::rules::Context;
use crate::rules::binding::matching_volume;
use crate::rules::claim::no_default_class;
use crate::view::{Known, Lookup};

/// Why the rules found nothing against a PVC that has no class.
enum ClasslessReason {
    /// This static PV would take it.
    Volume(String),
    /// A default class exists, but `/mutate` did not set it. A retry will get it.
    MissedDefault,
    NotKnown,
}

pub(super) fn draft(request: &Request<'_>, engine: &Engine<'_>, unconfined: &Lookup<'_>) -> Decision {
    let (change, cx) = (request.change, &engine.cx);
    let mut findings = refusal::new_findings(|rule| !rule.has(Trait::SeenOnlyInMutate), change, cx);
    let unjudged = change.classless_claim().filter(|_| !findings.iter().any(lacks_default));
    let classless_reason = unjudged.and_then(|claim| presume_stuck(claim, request, cx, &mut findings));
    let treatment = match classless_reason {
        _ if change.classless_claim().is_none() => Treatment::Admit,
        Some(ClasslessReason::MissedDefault) => Treatment::Hold,
        _ => refusal::treatment(request),
    };
    let mut decision = refusal::for_caller(findings, change, request, engine, treatment == Treatment::Admit);

    if let Some(ClasslessReason::Volume(name)) = &classless_reason {
        let would_be_refused = decision.with_severity(Severity::Deny).any(lacks_default);
        let all = decision.findings.into_iter().chain(decision.exempted);
        decision = Decision::from_findings(all.filter(|finding| !lacks_default(finding)));
        decision.basis.extend(would_be_refused.then(|| Query::key(Kind::PersistentVolume, "", name).to_static()));
    }
    if decision.refuses() && treatment == Treatment::Hold && decision.with_severity(Severity::Deny).all(lacks_default) {
        let seconds = if matches!(classless_reason, Some(ClasslessReason::MissedDefault)) {
            Some(1)
        } else {
            request.wait.retry_after()
        };
        decision.outcome = seconds.map_or(Outcome::Deny, Outcome::Hold);
        decision.remark = (classless_reason.is_none() && !request.wait.limit.is_zero()).then(|| {
            format!(
                "storage-gate has held the PVC for {} s of at most {} s. To wait longer, raise its --hold (the chart's value `hold`).",
                request.wait.so_far.as_secs(),
                request.wait.limit.as_secs()
            )
        });
    }
    refusal::unless_harmful(decision, request, unconfined)
}

/// Once stored, a PVC may never get a class. So we assume that a PVC without one is stuck until a read shows otherwise.
fn presume_stuck(
    claim: &Claim,
    request: &Request<'_>,
    cx: &Context<'_>,
    findings: &mut Vec<Finding>,
) -> Option<ClasslessReason> {
    let ((volume, default), basis) = cx.cluster.trace(|| (matching_volume(claim, "", cx), cx.cluster.default_class()));
    let not_known =
        "The PVC names no StorageClass, and it is not known yet whether it will get a default class or a static PV.";
    let (classless_reason, message) = match (volume, default) {
        (_, Known::Present(_)) if request.review.is_dry_run() => return None,
        (Known::Present(volume), _) => (ClasslessReason::Volume(volume.metadata.name.clone()), String::new()),
        (_, Known::Present(class)) => {
            let class = text::quoted(&class);
            (
                ClasslessReason::MissedDefault,
                format!(
                    "The default class {class} appeared while the request was under way, and the PVC did not get it."
                ),
            )
        }
        _ => (ClasslessReason::NotKnown, not_known.into()),
    };
    let fix = "Send the request again, or name a class in spec.storageClassName.";
    Findings::new(&no_default_class::RULE, findings).deny(path!["spec", "storageClassName"], message, fix).basis =
        basis;
    Some(classless_reason)
}
