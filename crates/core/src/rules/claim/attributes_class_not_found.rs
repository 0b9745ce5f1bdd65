use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "attributes-class-not-found",
    summary: "The PVC names a VolumeAttributesClass that does not exist",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "The provisioner waits until the VolumeAttributesClass exists. This is a warning because the class \
        may be created soon. It is not reported if the PVC would bind to a static PV. A Bound PVC keeps working with \
        its current attributes.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        "---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: gold}
driverName: ebs.csi.aws.com
parameters: {iops: \"4000\"}
",
        CLAIM,
        TEN_GI,
        "  volumeAttributesClassName: glod # bad\n  volumeAttributesClassName: gold # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check_new), Check::AnyClaim(check_bound)];

fn check_new(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(class) = resolved.provisioning(cx).filter(ResolvedClass::has_sidecar) else { return };
    if let Some(missing) = missing(resolved.claim, cx)
        && matching_volume(resolved.claim, class.class.name(), cx).is_absent()
    {
        report(missing, "the PVC stays Pending", RULE.effect, cx, out);
    }
}

fn check_bound(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    if let Some(missing) = resolved.claim.is_bound().then(|| missing(resolved.claim, cx)).flatten() {
        report(missing, "the volume keeps its current attributes", Effect::Unnoticed, cx, out);
    }
}

fn missing(claim: &Claim, cx: &Context<'_>) -> Option<ObjectRef> {
    let id = ObjectRef::new(Kind::VolumeAttributesClass, "", claim.attributes_class()?);
    cx.cluster.is_absent(id.kind, "", &id.name).then_some(id)
}

fn report(missing: ObjectRef, outcome: &str, effect: Effect, cx: &Context<'_>, out: &mut Findings<'_>) {
    let hint = cx.cluster.likely_match(missing.kind, "", &missing.name);
    let message = format!("There is no {missing}, so {outcome} until it is created.{hint}");
    out.warn(path!["spec", "volumeAttributesClassName"], message, "Create it, or name one that exists.")
        .involving(missing)
        .effect(effect);
}
