use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "values-not-a-map",
    summary: "`values` is text or a list",
    severities: Severities::Deny,
    effect: Effect::Unnoticed,
    traits: &[Trait::AppliesToFragment],
    explanation: "Flux silently treats `values` as empty and installs the chart with its defaults. The usual mistake \
        is `values: |`.",
    example: Example(&[SOURCE, RELEASE, "  values: | # bad\n  values: # good\n    replicas: 3\n"]),
};

pub(super) const CHECKS: &[Check] = &[Check::Release(check)];

fn check(release: &Release, _: &Context<'_>, out: &mut Findings<'_>) {
    let (found, fix) = match &release.spec.values {
        Value::Object(_) | Value::Null => return,
        Value::String(_) => ("text", "Remove the | or the quotes after values:, so that its keys are YAML."),
        Value::Array(_) => ("a list", "Remove the dashes under values:, so that it is a map of keys."),
        _ => ("a single value", "Make values a map of the chart's keys."),
    };
    out.deny(
        path!["spec", "values"],
        format!("values is {found}, not a map. Flux would ignore it and use the chart's defaults."),
        fix,
    );
}
