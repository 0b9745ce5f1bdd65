use crate::rules::prelude::*;
use crate::rules::shared::cautions;

pub static RULE: Rule = Rule {
    id: "classless-volume-race",
    summary: "A PVC without a StorageClass depends on a PV that another PVC could take",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "If there is no default class, the PVC binds to any PV that has no class and fits. Before Kubernetes \
        1.26, the PVC stays Pending forever if another PVC takes that PV first. This is reported only on those \
        versions.",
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
        let finding = out
            .warn(
                resolved.class_field(),
                "The PVC has no class and depends on a static PV without a class. If another PVC takes that PV first, \
                this PVC stays Pending forever.",
                Fix::new(format!("Pin it with volumeName: {}", text::yaml(&volume.metadata.name)))
                    .suggesting([Edit::set(path!["spec", "volumeName"], volume.metadata.name.as_str())]),
            )
            .involving(volume_ref(&volume));
        cautions::if_claim_exists(finding, resolved, cx);
    }
}
