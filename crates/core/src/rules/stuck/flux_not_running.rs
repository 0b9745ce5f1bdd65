use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "flux-not-running",
    summary: "A HelmRelease or Kustomization has no condition after ten minutes",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "Its controller is not running, or does not watch its namespace.",
    example: Example::NONE,
};
