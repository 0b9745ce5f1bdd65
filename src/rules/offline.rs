//! Rules that need a file's own text or a chart, so that `check` runs them itself.

use super::example::{CLAIM, DEFAULT, EBS_CLASS, EBS_DRIVER, RELEASE, SOURCE};
use super::{Example, Rule};

pub const RULES: &[&Rule] = &[
    &UNKNOWN_FIELD,
    &INVALID_FIELD,
    &MISSING_FIELD,
    &DUPLICATE_KEY,
    &CHART_UNKNOWN_VALUE,
    &CHART_VALUE_TYPE,
    &CHART_SCHEMA,
    &CHART_RENDER,
    &CHART_KIND_NOT_SERVED,
];

const WITH_CHART: &str = "# storage-gate check --chart tests/fixtures/charts/shop\n";

pub static UNKNOWN_FIELD: Rule = Rule {
    id: "unknown-field",
    summary: "A class, claim or claim template has a field that does not exist there",
    verdict: "deny",
    explanation: "kubectl and server-side apply refuse the object. Other clients drop the field, so the setting is lost.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        "  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
    storageClassName: gp3 # bad
  storageClassName: gp3 # good
",
    ]),
    checks: &[],
};

pub static INVALID_FIELD: Rule = Rule {
    id: "invalid-field",
    summary: "A value that the API server refuses",
    verdict: "deny",
    explanation: "In a class, claim or claim template: a value of the wrong type, such as an unquoted `true` or `3000` under \
        `parameters`; a word that is not among a field's choices; an invalid name, such as `storageClassName: \"-\"`; a \
        size that is not a quantity; an `apiVersion` that is not served. In a HelmRelease: a value of the wrong type.",
    example: Example(&[EBS_DRIVER, EBS_CLASS, "parameters:\n  encrypted: true # bad\n  encrypted: \"true\" # good\n"]),
    checks: &[],
};

pub static MISSING_FIELD: Rule = Rule {
    id: "missing-field",
    summary: "A class, claim or claim template lacks a required field",
    verdict: "deny",
    explanation: "A class needs a name and a `provisioner`; a claim needs a name, `accessModes` and a size. Not reported for \
        a Kustomize patch, or for a field that a patch in the input supplies.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        "  resources: {requests: {storage: 10Gi}}\n  accessModes: [ReadWriteOnce] # good\n",
    ]),
    checks: &[],
};

pub static DUPLICATE_KEY: Rule = Rule {
    id: "duplicate-key",
    summary: "A class, claim or claim template gives one key twice",
    verdict: "warn",
    explanation: "kubectl and Helm silently keep the last one. Kustomize, and so Flux, refuses the file.",
    example: Example(&[EBS_DRIVER, EBS_CLASS, "reclaimPolicy: Retain\nreclaimPolicy: Delete # bad\n"]),
    checks: &[],
};

pub static CHART_UNKNOWN_VALUE: Rule = Rule {
    id: "chart-unknown-value",
    summary: "The release sets a value that its chart does not read",
    verdict: "warn",
    explanation: "Helm ignores a misspelt key, or one that an upgrade of the chart removed. A key is known if the chart or a \
        subchart has it in its defaults or its schema, or a template reads it. In a map that a template takes whole, only \
        a slip of one letter is reported.",
    example: Example(&[
        WITH_CHART,
        SOURCE,
        RELEASE,
        "  values:\n    replicaCuont: 2 # bad\n    replicaCount: 2 # good\n",
    ]),
    checks: &[],
};

pub static CHART_VALUE_TYPE: Rule = Rule {
    id: "chart-value-type",
    summary: "A value's type conflicts with the chart's default",
    verdict: "warn",
    explanation: "For example a scalar in place of a map, or the string `\"false\"`, which a template takes as true. Not \
        reported where the chart's schema allows the type or a template handles several.",
    example: Example(&[
        WITH_CHART,
        SOURCE,
        RELEASE,
        "  values:\n    debug: \"false\" # bad\n    debug: false # good\n",
    ]),
    checks: &[],
};

pub static CHART_SCHEMA: Rule = Rule {
    id: "chart-schema",
    summary: "The values break the chart's `values.schema.json`",
    verdict: "deny",
    explanation: "Helm refuses to install or upgrade the release. Reported only when your own `helm` refuses the values too.",
    example: Example(&[
        WITH_CHART,
        SOURCE,
        RELEASE,
        "  values:\n    logLevel: verbose # bad\n    logLevel: debug # good\n",
    ]),
    checks: &[],
};

pub static CHART_RENDER: Rule = Rule {
    id: "chart-render",
    summary: "The chart does not render with these values",
    verdict: "deny or warn",
    explanation: "`helm template` fails. A warning if the failing template calls `lookup`, which finds nothing offline. Only \
        a note if some of the values are not in the input or are still variables.",
    example: Example(&[
        WITH_CHART,
        SOURCE,
        RELEASE,
        "  values:\n    ingress:\n      enabled: true\n      host: shop.example.com # good\n",
    ]),
    checks: &[],
};

pub static CHART_KIND_NOT_SERVED: Rule = Rule {
    id: "chart-kind-not-served",
    summary: "The chart renders a kind that the cluster does not serve",
    verdict: "warn",
    explanation: "The install fails until the CRD exists or the chart uses a version that is served. Needs `--chart` with \
        `--cluster`. Not reported if the chart or the input brings the CRD.",
    example: Example(&[
        "# storage-gate check --cluster --chart tests/fixtures/charts/shop\n",
        SOURCE,
        RELEASE,
        "  values:\n    backup: {enabled: true} # bad\n    backup: {enabled: false} # good\n",
    ]),
    checks: &[],
};
