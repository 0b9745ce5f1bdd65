use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "change-refused",
    summary: "An upgrade failed on a change that Kubernetes refuses in a PVC, volume, class or claim template",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "`doctor` reads the refusal from Flux's condition, from the result of Argo CD's sync, or from the \
        description in Helm's record of the failed revision.",
    example: Example::NONE,
};
