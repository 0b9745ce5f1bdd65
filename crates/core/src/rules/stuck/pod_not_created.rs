use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "pod-not-created",
    summary: "A workload cannot create or update a pod because of its storage",
    severities: Severities::Deny,
    effect: Effect::ClaimNotCreated,
    traits: &[],
    explanation: "`doctor` quotes the controller's FailedCreate Event. It also reports a StatefulSet whose pods lack a \
        claim template that was added later.",
    example: Example::NONE,
};
