use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "pod-unschedulable",
    summary: "A pod has had no node for two minutes because of its volumes",
    severities: Severities::Deny,
    effect: Effect::PodUnschedulable,
    traits: &[],
    explanation: "`doctor` quotes the pod's PodScheduled condition where no other rule explains it. A pod that waits \
        only for something else, such as CPU, is not reported.",
    example: Example::NONE,
};
