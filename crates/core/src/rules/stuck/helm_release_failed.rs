use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "helm-release-failed",
    summary: "The newest revision of a Helm release failed",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "If storage-gate refused part of it, the denial is shown while its Event lasts, by default an hour.",
    example: Example::NONE,
};
