use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "helm-release-interrupted",
    summary: "A Helm release has been pending for 30 minutes",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "Its newest revision is `pending-install`, `pending-upgrade` or `pending-rollback`, and Helm refuses \
        to upgrade it meanwhile.",
    example: Example::NONE,
};
