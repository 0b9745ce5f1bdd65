use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "chart-schema",
    summary: "The values do not match the chart's `values.schema.json`",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[Trait::AboutKey],
    explanation: "Helm refuses to install or upgrade the release. `check` runs your own `helm` to validate the \
        values.",
    example: Example(&[
        WITH_CHART,
        SOURCE,
        RELEASE,
        "  values:\n    logLevel: verbose # bad\n    logLevel: debug # good\n",
    ]),
};
