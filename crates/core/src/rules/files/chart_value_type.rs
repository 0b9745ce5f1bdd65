use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "chart-value-type",
    summary: "A value's type conflicts with the chart's default",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::AboutKey],
    explanation: "For example, the values have a scalar instead of a map, or the string `\"false\"`, which a template \
        treats as true. This is not reported if the chart's schema allows the type, or if a template handles several \
        types.",
    example: Example(&[
        WITH_CHART,
        SOURCE,
        RELEASE,
        "  values:\n    debug: \"false\" # bad\n    debug: false # good\n",
    ]),
};
