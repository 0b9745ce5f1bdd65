use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "claim-pending",
    summary: "A PVC has been Pending for two minutes with no error",
    severities: Severities::Deny,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "Usually the provisioner is not running. A PersistentVolumeClaim that only waits for its first pod is \
        not stuck.",
    example: Example::NONE,
};
