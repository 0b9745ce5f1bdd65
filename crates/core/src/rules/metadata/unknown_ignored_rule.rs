use crate::model::keys::IGNORE_ANNOTATION;
use crate::model::program;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "unknown-ignored-rule",
    summary: "`storage-gate.dev/ignore` names a rule that does not exist",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "An unknown rule id exempts nothing. The webhook does not check namespaces. If the annotation is on \
        a namespace, the webhook adds a hint to the finding that the annotation was meant to exempt.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "  annotations:
    storage-gate.dev/ignore: second-defualt-class # bad
    storage-gate.dev/ignore: second-default-class # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::AnyObject(check)];

const MAX_REPORTED: usize = 10;

fn check(object: &Object, _: &Context<'_>, out: &mut Findings<'_>) {
    let unknown = object.meta().ignored_rules().filter(|id| crate::rules::all().all(|rule| rule.id != *id));
    for id in unknown.take(MAX_REPORTED) {
        let hint = text::did_you_mean(crate::rules::misspelt(id));
        out.warn(
            path!["metadata", "annotations", IGNORE_ANNOTATION],
            format!("There is no rule {}, so this exempts nothing.{hint}", text::quoted(id)),
            format!("Give rule ids, separated by commas. `{}` lists them.", program::command("rules")),
        )
        .variant(id);
    }
}
