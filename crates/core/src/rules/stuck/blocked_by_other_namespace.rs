use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "blocked-by-other-namespace",
    summary: "The object waits for one in another namespace that is not ready",
    severities: Severities::Deny,
    effect: Effect::DependencyNotReady,
    traits: &[],
    explanation: "The audit writes this in place of the cause, which may belong to another tenant. The cause has an Event in \
        its own namespace, and `doctor` shows it to those who may read both. To turn this off, turn off the cause's rule.",
    example: Example::NONE,
};
