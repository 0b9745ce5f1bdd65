use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "k3s-chart-failed",
    summary: "A k3s HelmChart does not install",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "Its condition Failed is true, its Job has failed or has restarted three times, or its Helm release has failed. \
        Helm's error is only in the Job's log, which `doctor` does not read.",
    example: Example::NONE,
};
