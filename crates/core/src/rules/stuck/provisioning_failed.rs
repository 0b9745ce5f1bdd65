use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "provisioning-failed",
    summary: "A Pending PVC has an error that no other rule explains",
    severities: Severities::Deny,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "`doctor` quotes the newest warning Event of the PersistentVolumeClaim, which is usually the \
        provisioner's.",
    example: Example::NONE,
};
