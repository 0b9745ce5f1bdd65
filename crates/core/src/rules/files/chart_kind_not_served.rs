use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "chart-kind-not-served",
    summary: "The chart renders a kind that the cluster does not serve",
    severities: Severities::Warn,
    effect: Effect::ApplyFails,
    traits: &[Trait::AboutKey],
    explanation: "The install fails until the CRD exists, or until the chart uses an API version that the cluster \
        serves. The rule needs both `--chart` and `--cluster`. It reports nothing if the chart or the input contains \
        the CRD.",
    example: Example(&[
        "# storage-gate check --cluster --chart tests/fixtures/charts/shop\n",
        SOURCE,
        RELEASE,
        "  values:\n    backup: {enabled: true} # bad\n    backup: {enabled: false} # good\n",
    ]),
};
