use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "flux-suspended",
    summary: "Other Flux objects wait for one that is suspended",
    severities: Severities::Deny,
    effect: Effect::DependencyNotReady,
    traits: &[],
    explanation: "It is not ready, or it has not applied the revision that they wait for. One that nothing waits for \
        is not reported.",
    example: Example::NONE,
};
