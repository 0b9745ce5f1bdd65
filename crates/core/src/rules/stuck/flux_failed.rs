use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "flux-failed",
    summary: "A HelmRelease or Kustomization fails for another reason",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "`doctor` quotes Flux, without the values in its message. After a rollback or uninstall, it quotes \
        the failure that led to that.",
    example: Example::NONE,
};
