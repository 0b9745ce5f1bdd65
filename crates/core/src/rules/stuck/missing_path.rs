use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "missing-path",
    summary: "The `spec.path` of a Kustomization is not in its source",
    severities: Severities::Deny,
    effect: Effect::SourceNotReady,
    traits: &[],
    explanation: "Usually a new revision of the source moved or removed the folder. `check --flux` reports it too.",
    example: Example::NONE,
};
