use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "chart-kind-not-served",
    summary: "The chart renders a kind that the cluster does not serve",
    severities: Severities::Warn,
    effect: Effect::ApplyFails,
    traits: &[Trait::AboutKey],
    explanation: "The install fails until the CRD exists or the chart uses a version that is served. Needs `--chart` with \
        `--cluster`. Not reported if the chart or the input brings the CRD.",
    example: Example(&[
        "# storage-gate check --cluster --chart tests/fixtures/charts/shop\n",
        SOURCE,
        RELEASE,
        "  values:\n    backup: {enabled: true} # bad\n    backup: {enabled: false} # good\n",
    ]),
};
