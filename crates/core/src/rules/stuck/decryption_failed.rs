use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "decryption-failed",
    summary: "A Kustomization cannot decrypt a SOPS file",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "It has no `spec.decryption`, its Secret is missing, or no key in that fits. The error of SOPS is not shown, \
        as it can repeat the file.",
    example: Example::NONE,
};
