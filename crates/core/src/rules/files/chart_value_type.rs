use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "chart-value-type",
    summary: "A value's type conflicts with the chart's default",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::AboutKey],
    explanation: "For example a scalar in place of a map, or the string `\"false\"`, which a template takes as true. Not \
        reported where the chart's schema allows the type or a template handles several.",
    example: Example(&[
        WITH_CHART,
        SOURCE,
        RELEASE,
        "  values:\n    debug: \"false\" # bad\n    debug: false # good\n",
    ]),
};
