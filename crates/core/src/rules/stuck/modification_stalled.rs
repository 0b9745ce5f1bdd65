use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "modification-stalled",
    summary: "A Bound PVC does not get its VolumeAttributesClass",
    severities: Severities::Deny,
    effect: Effect::ResizeStalls,
    traits: &[],
    explanation: "The class does not exist, the driver has refused it, or the change has not moved for ten minutes.",
    example: Example::NONE,
};
