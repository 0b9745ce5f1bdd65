use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "volume-not-detached",
    summary: "A node keeps a volume that a pod needs on another",
    severities: Severities::Deny,
    effect: Effect::PodCannotStart,
    traits: &[],
    explanation: "Kubernetes does not take a disk from a node that may still write to it. If the node is down, the \
        out-of-service taint forces that, which is safe only once the machine is off.",
    example: Example::NONE,
};
