use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "volume-not-mounted",
    summary: "A pod has waited two minutes for a volume to be mounted",
    severities: Severities::Deny,
    effect: Effect::PodCannotStart,
    traits: &[],
    explanation: "`doctor` quotes the kubelet's newest Event about the pod's volumes, without the arguments of the \
        mount.",
    example: Example::NONE,
};
