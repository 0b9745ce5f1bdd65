use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "volume-not-attached",
    summary: "A pod has waited two minutes for a volume to be attached",
    severities: Severities::Deny,
    effect: Effect::PodCannotStart,
    traits: &[],
    explanation: "The driver fails or does not answer, or another pod has the disk on another node. `doctor` goes by \
        VolumeAttachments, and by Events where there are none.",
    example: Example::NONE,
};
