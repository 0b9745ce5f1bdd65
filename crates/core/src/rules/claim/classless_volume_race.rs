use crate::rules::prelude::*;
use crate::rules::shared::cautions;

pub static RULE: Rule = Rule {
    id: "classless-volume-race",
    summary: "A class-less claim counts on a volume that another claim could take",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "With no default class, the claim binds to any class-less volume that fits. Before Kubernetes 1.26, losing \
        that volume to another claim is final. Only reported on those versions.",
    example: Example(&[
        "# Kubernetes 1.24\n",
        VOLUME,
        NFS,
        "  capacity: {storage: 10Gi}\n",
        CLAIM,
        TEN_GI,
        "  volumeName: share # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check)];

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    if cx.version.assigns_default_later()
        || !resolved.stays_classless()
        || !reserved_volume(resolved.claim, cx).is_absent()
    {
        return;
    }
    if let Known::Present(volume) = matching_volume(resolved.claim, "", cx) {
        let finding = out.warn(
            resolved.class_field(),
            "The PVC has no class and counts on a class-less static PV. If another PVC takes that first, this one stays Pending for good.",
            Fix::new(format!("Pin it with volumeName: {}", text::yaml(&volume.metadata.name)))
                .suggesting([Edit::set(path!["spec", "volumeName"], volume.metadata.name.as_str())]),
        )
        .involving(volume_ref(&volume));
        cautions::if_claim_exists(finding, resolved, cx);
    }
}
