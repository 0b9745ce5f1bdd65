use crate::model::keys::IGNORE_ANNOTATION;
use crate::rules::binding::{nearest_volume, shortfalls, taken_volumes};
use crate::rules::prelude::*;
use crate::rules::shared::class_advice::{existing_classes, make_a_default};

pub static RULE: Rule = Rule {
    id: "no-default-class",
    summary: "A PVC names no StorageClass, and there is no default class",
    severities: Severities::DenyOrWarn,
    effect: Effect::ClaimPending,
    traits: &[Trait::EndsWithDefault],
    explanation: "The PVC would stay Pending while Helm reports success. Before Kubernetes 1.26 it stays Pending \
        forever, because a stored PVC never gets a class. Depending on the caller, the webhook denies the PVC, admits \
        it with a warning, or holds it (makes Helm retry until a default class appears). It is not reported if the \
        PVC has `volumeName` or a `selector`, or would bind to a static PV. If `check` cannot see the namespace, it \
        only warns, because a label on the namespace could supply a class.",
    example: Example(&[EBS_DRIVER, EBS_CLASS, MADE_DEFAULT, CLAIM, TEN_GI]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check)];

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    if resolved.is_template || !has_nowhere_to_go(resolved, cx) {
        return;
    }
    // After `/mutate`, the namespace's own default class has already been applied.
    let may_have_label =
        cx.is_as_written() && cx.cluster.namespace(&resolved.claim.metadata.namespace) == Known::Unknown;
    let severity = Severity::deny_if(!may_have_label);
    let how_long = if cx.version.assigns_default_later() { "until there is one" } else { "forever" };
    let message = format!(
        "The PVC names no StorageClass and the cluster has no default one, so it would stay Pending {how_long}."
    );
    let ignore =
        format!("Or, to let it wait as it is, annotate the PVC or its namespace with {IGNORE_ANNOTATION}={}", RULE.id);
    let Some(volume) = nearest_volume(resolved.claim, "", cx) else {
        let fix = make_a_default(cx)
            .or("Or name a class in spec.storageClassName, or set that field to \"\" to wait for a static PV.");
        let message = message + taken_volumes(resolved.claim, "", cx) + &existing_classes(cx);
        out.add(severity, resolved.class_field(), message, fix.or(ignore));
        return;
    };
    let (name, reasons) = (text::quoted(&volume.metadata.name), shortfalls(&volume, resolved.claim).join("; "));
    let fix = Fix::new(format!("To use {name}, make the PVC's request and modes match it."))
        .or(format!("Or, for a new, empty volume: {}", make_a_default(cx).headline()));
    out.add(
        severity,
        resolved.class_field(),
        format!("{message} The static PV {name} does not fit: {reasons}."),
        fix.or(ignore),
    )
    .involving(volume_ref(&volume));
}

pub(super) fn has_nowhere_to_go(resolved: &ResolvedClaim<'_>, cx: &Context<'_>) -> bool {
    resolved.stays_classless() && matching_volume(resolved.claim, "", cx).is_absent()
}
