use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "claim-lost",
    summary: "The volume of a PVC is gone",
    severities: Severities::Deny,
    effect: Effect::PodCannotStart,
    traits: &[],
    explanation: "The PersistentVolume was deleted, or is bound to another PersistentVolumeClaim. The disk may still \
        be there.",
    example: Example::NONE,
};
