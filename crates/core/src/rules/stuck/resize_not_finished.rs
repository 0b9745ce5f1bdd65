use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resize-not-finished",
    summary: "A Bound PVC does not reach the size that it asks for",
    severities: Severities::Deny,
    effect: Effect::ResizeStalls,
    traits: &[],
    explanation: "The resize has failed, or nothing has answered for two minutes, or it has not moved for ten. A \
        PersistentVolumeClaim that only waits for its next mount is not stuck.",
    example: Example::NONE,
};
