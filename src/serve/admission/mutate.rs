//! `/mutate`: gives a new PVC its class, and explains the updates that Kubernetes refuses before `/validate`.
//! It denies only requests that `/validate` will never see, so that other webhooks get their turn.

use json_patch::Patch;

use super::caller::is_controller;
use super::decision::add;
use super::{Decision, Outcome, Request, Review, injection, refusal, replacement};
use crate::engine::Engine;
use crate::model::{BETA_CLASS_ANNOTATION, Body, Claim, Kind, Severity};
use crate::rules::binding::matching_volume;
use crate::rules::claim::expected_class;
use crate::rules::{self, Context, Finding, Findings, Trait, Update};
use crate::view::{Known, Lookup};

pub(super) fn draft(request: &Request<'_>, engine: &Engine<'_>, unconfined: &Lookup<'_>) -> Decision {
    let new = &request.change.new;
    let stored =
        request.change.old.as_ref().filter(|_| new.kind != Kind::HelmRelease && !is_controller(request.review));
    let Some((stored, [stored_json, new_json])) =
        &stored.and_then(|stored| Some((stored, request.review.whole_objects()?)))
    else {
        return give_class(request, engine, unconfined);
    };
    let update = Update { stored, new, stored_json, new_json };
    let of_update = rules::evaluate_update(&update, &engine.cx);
    let mut decision = replacement::draft(request, &update, &of_update, engine)
        .unwrap_or_else(|| give_class(request, engine, unconfined));
    // Any other refusal is left to Kubernetes, as `force` relies on its answer. Warnings reach the caller along with
    // it.
    for finding in of_update {
        if decision.findings.iter().any(|denial| denial.identity() == finding.identity()) {
            continue;
        }
        let judged = engine.apply_policy(finding, &[new.meta()]);
        decision.kubernetes_refuses |= judged.rule_severity == Severity::Deny;
        let list = if judged.is_reported() { &mut decision.findings } else { &mut decision.exempted };
        list.extend(judged.unless_off().map(|finding| Finding { severity: Severity::Warn, ..finding }));
    }
    decision
}

fn give_class(request: &Request<'_>, engine: &Engine<'_>, unconfined: &Lookup<'_>) -> Decision {
    let (change, cx) = (request.change, &engine.cx);
    let mut findings = refusal::new_findings(|rule| rule.has(Trait::SeenOnlyInMutate), change, cx);
    let (operations, basis) = cx.cluster.trace(|| match (&change.new.body, &change.old) {
        (Body::Claim(claim), None) => {
            let class = choose_class(request.review, claim, cx, &mut findings);
            Vec::from_iter(class.map(|class| add(["spec", "storageClassName"], class.into())))
        }
        (Body::Release(release), old) => injection::operations(release, old.as_ref().and_then(|old| old.as_a()), cx),
        _ => Vec::new(),
    });
    let decision = refusal::for_caller(findings, change, request, engine, false);
    let mut decision = refusal::unless_harmful(decision, request, unconfined);
    if operations.is_empty() {
        // `/validate` catches a PVC that missed its class. A release gets no second chance.
        if change.new.kind == Kind::HelmRelease {
            decision.basis.extend(basis);
        }
        return decision;
    }
    if !decision.refuses() {
        decision.outcome = Outcome::Patch(Patch(operations));
        decision.basis.extend(basis);
    } else if engine.is_on_trial(change.new.meta()) {
        decision.withheld = Some(Patch(operations));
        decision.basis.extend(basis);
    }
    decision
}

fn choose_class(review: &Review<'_>, claim: &Claim, cx: &Context<'_>, findings: &mut Vec<Finding>) -> Option<String> {
    if claim.picks_volume() || claim.metadata.annotation(BETA_CLASS_ANNOTATION).is_some() {
        return None;
    }
    let of_namespace = cx.cluster.namespace_default(&claim.metadata.namespace);
    if let Some(current) = claim.class_name() {
        return of_namespace.filter(|class| class != current && was_filled_in(review, current, cx));
    }
    if of_namespace.is_some() {
        return of_namespace;
    }
    match cx.cluster.default_class() {
        Known::Absent => {
            let expected = cx.expected_class.filter(|_| matching_volume(claim, "", cx).is_absent())?;
            expected_class::report(expected, &mut Findings::new(&expected_class::RULE, findings));
            Some(expected.to_owned())
        }
        default => default.present(),
    }
}

/// Whether Kubernetes' DefaultStorageClass plugin set the class. Field ownership is computed before admission,
/// so nobody owns what the plugin wrote.
fn was_filled_in(review: &Review<'_>, class: &str, cx: &Context<'_>) -> bool {
    let owners = review.managed_fields();
    !owners.is_empty()
        && owners.iter().all(|owner| owner.fields.pointer("/f:spec/f:storageClassName").is_none())
        && cx.cluster.class(class).present().is_some_and(|class| class.is_default())
}
