use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "gate-unreachable",
    summary: "storage-gate is installed, and a dry run did not reach both of its webhooks",
    severities: Severities::Deny,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "By default the API server then admits every object without a word.",
    example: Example::NONE,
};
