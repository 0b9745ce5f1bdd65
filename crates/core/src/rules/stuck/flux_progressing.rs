use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "flux-progressing",
    summary: "Other Flux objects wait for one that is not ready yet",
    severities: Severities::Deny,
    effect: Effect::DependencyNotReady,
    traits: &[],
    explanation: "It has not failed, and may only need time. One that nothing waits for is not reported.",
    example: Example::NONE,
};
