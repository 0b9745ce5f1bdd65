use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "prune-failed",
    summary: "Flux cannot delete an object that has left a Kustomization",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "The Kustomization is not ready until the object is gone, or is marked to be kept.",
    example: Example::NONE,
};
