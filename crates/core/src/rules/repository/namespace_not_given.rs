use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "namespace-not-given",
    summary: "Neither an object nor its Kustomization has a namespace",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "kubectl would use `default`. Flux does not, and applies nothing of that Kustomization.",
    example: Example::NONE,
};
