use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "chart-render",
    summary: "The chart does not render with these values",
    severities: Severities::DenyOrWarn,
    effect: Effect::ApplyFails,
    traits: &[Trait::AboutKey],
    explanation: "`helm template` fails, or Flux cannot set a `targetPath`, as when its value has a comma. \
        A warning if the failing template calls `lookup`, which finds nothing offline. Only \
        a note if some of the values are not in the input or are still variables.",
    example: Example(&[
        WITH_CHART,
        SOURCE,
        RELEASE,
        "  values:\n    ingress:\n      enabled: true\n      host: shop.example.com # good\n",
    ]),
};
