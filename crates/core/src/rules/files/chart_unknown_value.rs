use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "chart-unknown-value",
    summary: "The release sets a value that its chart does not read",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::AboutKey],
    explanation: "Helm ignores a misspelt key, and a key that an upgrade of the chart removed. A key counts as known \
        if the chart or a subchart has it in its defaults or its schema, or if a template reads it. If a template \
        uses a whole map, only a one-letter typo in that map is reported. If the templates do not show whether a \
        storage setting is read, `check` renders the chart again with another value, and reports the setting if \
        nothing changes. All unknown keys are reported if `--chart` names the chart, or if a HelmRelease's chart is \
        in the repository. For other charts, only typos and storage settings are reported.",
    example: Example(&[
        WITH_CHART,
        SOURCE,
        RELEASE,
        "  values:\n    replicaCuont: 2 # bad\n    replicaCount: 2 # good\n",
    ]),
};
