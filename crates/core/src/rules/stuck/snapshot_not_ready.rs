use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "snapshot-not-ready",
    summary: "A VolumeSnapshot has an error that no other rule explains, or no answer",
    severities: Severities::Deny,
    effect: Effect::SnapshotNotReady,
    traits: &[],
    explanation: "`doctor` quotes the error in its status. A snapshot that the driver has cut and is still uploading \
        is not stuck.",
    example: Example::NONE,
};
