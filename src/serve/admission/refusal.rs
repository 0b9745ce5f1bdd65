//! Which findings apply to a request, and which callers get a warning instead of a denial. Both webhooks use this.

use super::caller::{Caller, Treatment, is_controller};
use super::{Change, Decision, Outcome, Request, uninstall};
use crate::prelude::*;
use crate::rules::{self, Context};
use crate::view::{Known, Lookup};

/// The findings that the request would add. An old object's faults must not stand in the way of its repair.
pub(super) fn new_findings(wanted: impl Fn(&Rule) -> bool, change: &Change, cx: &Context<'_>) -> Vec<Finding> {
    let Some(old) = &change.old else { return rules::evaluate_where(wanted, &change.new, cx) };
    // A stored PVC has had its faults since it was created, so it is too late to deny it.
    if *old == change.new || old.kind == Kind::PersistentVolumeClaim {
        return Vec::new();
    }
    // A new image or label must cost no live read.
    let is_routine = old
        .as_a::<Workload>()
        .zip(change.new.as_a())
        .is_some_and(|(old, new)| old.has_same_storage(new, |key| cx.catalogue.reads_pod_annotation(key)));
    let evaluate = |object: &Object| {
        if !is_routine {
            return rules::evaluate_where(&wanted, object, cx);
        }
        let mut findings = rules::evaluate_where(&wanted, &object.bare(), cx);
        findings.extend(rules::evaluate_where(|rule| wanted(rule) && rule.has(Trait::NeedsNoLookup), object, cx));
        findings
    };
    let mut findings = evaluate(&change.new);
    if !findings.is_empty() {
        let before = evaluate(old);
        let known: HashSet<_> = before.iter().map(Finding::identity).collect();
        findings.retain(|finding| !known.contains(&finding.identity()));
    }
    findings
}

pub(super) fn lacks_default(finding: &Finding) -> bool {
    finding.rule.has(Trait::EndsWithDefault)
}

pub(super) fn treatment(request: &Request<'_>) -> Treatment {
    Caller::of(request.review, &request.settings.config.reconcilers)
        .without_default(request.version, request.review.is_dry_run())
}

/// Applies the policy, and turns denials into warnings for callers that a denial would not help. In the mode `warn` a
/// denial stays a denial here, and [`super::trial`] softens it later.
pub(super) fn for_caller(
    findings: Vec<Finding>,
    change: &Change,
    request: &Request<'_>,
    engine: &Engine<'_>,
    admits_classless: bool,
) -> Decision {
    let judged = findings.into_iter().map(|finding| engine.apply_policy(finding, &[change.new.meta()]));
    let mut findings: Vec<_> = judged.filter_map(Finding::unless_off).collect();
    for finding in findings.iter_mut().filter(|finding| finding.would_deny || finding.severity == Severity::Deny) {
        // Nobody reads a denial to one of Kubernetes' controllers, and it cannot fix the object.
        let is_spared = if lacks_default(finding) { admits_classless } else { is_controller(request.review) };
        finding.severity = Severity::deny_if(!is_spared);
    }
    Decision::from_findings(findings)
}

/// Lifts a denial that would do harm. The queries that decide this become part of the answer's basis either way.
pub(super) fn unless_harmful(mut decision: Decision, request: &Request<'_>, cluster: &Lookup<'_>) -> Decision {
    if !decision.refuses() {
        return decision;
    }
    let object = &request.change.new;
    let (exists, basis) = cluster.trace(|| {
        let is_new_claim = object.kind == Kind::PersistentVolumeClaim && request.change.old.is_none();
        is_new_claim && matches!(cluster.claim(&object.meta().namespace, &object.meta().name), Known::Present(_))
    });
    // A caller that creates an existing PVC expects a 409.
    if exists {
        return Decision::default();
    }
    decision.basis.extend(basis);
    let (harm, basis) = cluster.trace(|| uninstall::harm(request, cluster));
    let Some(harm) = harm else {
        decision.basis.extend(basis);
        return decision;
    };
    for finding in decision.findings.iter_mut().filter(|finding| finding.severity == Severity::Deny) {
        finding.severity = Severity::Warn;
        finding.message = format!("{} storage-gate admits it because {harm}.", finding.message);
    }
    Decision {
        outcome: Outcome::Admit,
        findings: decision.findings,
        exempted: decision.exempted,
        // Otherwise a padded object could use up the review's reads, and leave the danger unknown.
        basis,
        ..Decision::default()
    }
}
