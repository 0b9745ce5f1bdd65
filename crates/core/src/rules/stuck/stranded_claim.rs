use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "stranded-claim",
    summary: "A PVC that was stored with no default class, before Kubernetes 1.26",
    severities: Severities::Deny,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "Such a PersistentVolumeClaim never gets a class, even once there is a default. It has to be created \
        anew.",
    example: Example::NONE,
};
