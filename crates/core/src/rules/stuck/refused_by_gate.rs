use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "refused-by-gate",
    summary: "storage-gate refused an object",
    severities: Severities::DenyOrWarn,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "An error if Flux fails on that. Otherwise a warning, while the Event lasts and the object has not \
        been created.",
    example: Example::NONE,
};
