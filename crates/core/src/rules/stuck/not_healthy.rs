use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "not-healthy",
    summary: "Flux waits in vain for an object whose storage is not stuck",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "Where its storage is stuck, that is the root, and the Flux object is listed under it.",
    example: Example::NONE,
};
