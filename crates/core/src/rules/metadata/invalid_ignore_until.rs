use crate::model::keys::{DOMAIN, IGNORE_UNTIL_ANNOTATION};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "invalid-ignore-until",
    summary: "`storage-gate.dev/ignore-until` is not a date, or is misspelt",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::AppliesToFragment],
    explanation: "If the date cannot be read, `storage-gate.dev/ignore` exempts nothing. If the key is misspelt, the \
        exemption never ends. The webhook does not check namespaces. If a namespace has a bad date, the webhook says \
        so in the finding that the annotation was meant to exempt.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "  annotations:
    storage-gate.dev/ignore: second-default-class
    storage-gate.dev/ignore-until: 1/3/2027 # bad
    storage-gate.dev/ignore-until: \"2027-03-01\" # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::AnyObject(check)];

fn check(object: &Object, _: &Context<'_>, out: &mut Findings<'_>) {
    let meta = object.meta();
    let Some(until) = meta.annotation(IGNORE_UNTIL_ANNOTATION) else {
        let is_typo =
            |key: &&String| key.starts_with(DOMAIN) && text::near_miss(key, [IGNORE_UNTIL_ANNOTATION]).is_some();
        if let Some(key) = meta.annotations.keys().find(is_typo) {
            out.warn(
                path!["metadata", "annotations", key.clone()],
                format!("storage-gate does not read {}, so it does not end the exemption.", text::quoted(key)),
                format!("Rename it to {IGNORE_UNTIL_ANNOTATION}."),
            );
        }
        return;
    };
    if ExemptionEnd::parse(until).is_none() {
        out.warn(
            path!["metadata", "annotations", IGNORE_UNTIL_ANNOTATION],
            format!("{} is not a date, so this exempts nothing.", text::quoted(until)),
            "Write it as YYYY-MM-DD. The exemption ends as that day begins, in UTC.",
        );
    }
}
