use crate::model::keys::MODE_LABEL;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "invalid-mode-label",
    summary: "A namespace's `storage-gate.dev/mode` is not `warn` or `enforce`, or is an annotation",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::AppliesToFragment],
    explanation: "The namespace keeps the configured mode. The webhook does not check namespaces. Instead, it \
        mentions the bad value each time it denies an object in that namespace, or would have denied it.",
    example: Example(&["\
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    storage-gate.dev/mode: audit # bad
    storage-gate.dev/mode: warn # good
"]),
};

pub(super) const CHECKS: &[Check] = &[Check::AnyObject(check)];

fn check(object: &Object, _: &Context<'_>, out: &mut Findings<'_>) {
    if object.kind != Kind::Namespace {
        return;
    }
    match object.meta().label(MODE_LABEL) {
        Some(value) if Mode::of_label(value).is_none() => {
            out.warn(
                path!["metadata", "labels", MODE_LABEL],
                format!("There is no mode {}, so the namespace keeps the configured one.", text::quoted(value)),
                "Write warn or enforce.",
            );
        }
        None if object.meta().annotation(MODE_LABEL).is_some() => {
            out.warn(
                path!["metadata", "annotations", MODE_LABEL],
                "The mode is read only from a label, so the namespace keeps the configured one.",
                "Move it to metadata.labels.",
            );
        }
        _ => {}
    }
}
