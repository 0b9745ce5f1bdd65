use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "deletion-blocked",
    summary: "A deleted PVC, volume or snapshot does not go",
    severities: Severities::Deny,
    effect: Effect::PodUnschedulable,
    traits: &[],
    explanation: "A pod on a node keeps its PersistentVolumeClaim, even after it has ended, and a PVC or an attachment \
        keeps its volume. It is reported after two minutes, or as soon as a pod waits for the PVC.",
    example: Example::NONE,
};
