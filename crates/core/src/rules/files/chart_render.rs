use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "chart-render",
    summary: "The chart does not render with these values",
    severities: Severities::DenyOrWarn,
    effect: Effect::ApplyFails,
    traits: &[Trait::AboutKey],
    explanation: "`helm template` fails, or Flux cannot set a `targetPath`, for example because its value has a \
        comma. This is only a warning if the failing template calls `lookup`, which finds nothing offline. It is only \
        a note if some of the values are not in the input or are still variables.",
    example: Example(&[
        WITH_CHART,
        SOURCE,
        RELEASE,
        "  values:\n    ingress:\n      enabled: true\n      host: shop.example.com # good\n",
    ]),
};
