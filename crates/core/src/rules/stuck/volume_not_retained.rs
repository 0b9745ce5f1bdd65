use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "volume-not-retained",
    summary: "A volume says `Delete`, and its class says or was meant to say `Retain`",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "A PersistentVolume keeps the reclaim policy that its class had when it was provisioned, so fixing \
        the class does not protect it. Static PVs are not reported. The ignore annotation works on the \
        volume, its class, its PVC and the PVC's namespace.",
    example: Example::NONE,
};
