use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "variable-changes-type",
    summary: "A variable turns a string into a number or a boolean",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "The build drops the quotes around `\"${IOPS}\"` before Flux fills it in, so the API server gets a number \
        where it takes only a string: in parameters, labels, annotations, `env`, and the data of a ConfigMap or Secret.",
    example: Example::NONE,
};
