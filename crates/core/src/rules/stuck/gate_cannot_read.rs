use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "gate-cannot-read",
    summary: "storage-gate is reached, and cannot read the cluster",
    severities: Severities::Deny,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "It then admits objects unchecked, with a warning. Usually its ClusterRole or ClusterRoleBinding is \
        gone.",
    example: Example::NONE,
};
