use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "values-error",
    summary: "Flux cannot assemble a HelmRelease's values, or the chart refuses them",
    severities: Severities::Deny,
    effect: Effect::ValuesError,
    traits: &[],
    explanation: "`check --chart` finds most of these before they are applied.",
    example: Example::NONE,
};
