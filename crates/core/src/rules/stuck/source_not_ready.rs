use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "source-not-ready",
    summary: "A Flux source cannot be fetched, or lacks the chart",
    severities: Severities::Deny,
    effect: Effect::SourceNotReady,
    traits: &[],
    explanation: "Whatever uses the source is listed under it.",
    example: Example::NONE,
};
