use crate::rules::prelude::*;
use crate::rules::shared::expansion::{may_be_bound, refused_growth, size_field};

pub static RULE: Rule = Rule {
    id: "expansion-not-allowed",
    summary: "The update grows a stored PVC, but its StorageClass does not allow expansion",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[Trait::PlannedAsRow],
    explanation: "Kubernetes lets a PVC grow only if the PVC has a class, the class exists, and the class has \
        `allowVolumeExpansion: true`. You can add this setting to a stored class.",
    example: Example(&[
        STORED,
        EBS_DRIVER,
        EBS_CLASS,
        "allowVolumeExpansion: true # good\n",
        BOUND_CLAIM,
        CLAIM,
        GROWN,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Update(check)];

fn check(update: &Update<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some((stored, new)) = update.of::<Claim>() else { return };
    if may_be_bound(stored)
        && stored.size().is_below(new.size())
        && let Some((reason, fix)) = refused_growth(stored, new.size(), cx)
    {
        let (old, new) = (stored.size(), new.size());
        let message = format!("The update grows the PVC from {old} to {new}, which Kubernetes refuses, as {reason}.");
        out.deny(size_field(), message, fix);
    }
}
