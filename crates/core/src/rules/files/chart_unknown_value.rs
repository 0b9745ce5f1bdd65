use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "chart-unknown-value",
    summary: "The release sets a value that its chart does not read",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::AboutKey],
    explanation: "Helm ignores a misspelt key, or one that an upgrade of the chart removed. A key is known if the chart or a \
        subchart has it in its defaults or its schema, or a template reads it. In a map that a template takes whole, only \
        a slip of one letter is reported. Where the templates leave it open whether a storage setting is read, the chart is \
        rendered with another value, and the setting is reported if nothing changes. Unless `--chart` names the chart, or it \
        is a HelmRelease's and in the repository, only typos and storage settings are reported.",
    example: Example(&[
        WITH_CHART,
        SOURCE,
        RELEASE,
        "  values:\n    replicaCuont: 2 # bad\n    replicaCount: 2 # good\n",
    ]),
};
