use crate::rules::binding::taken_volumes;
use crate::rules::prelude::*;
use crate::rules::shared::cautions;
use crate::rules::shared::class_advice::{advice_for_missing, existing_classes, missing_class};

pub static RULE: Rule = Rule {
    id: "class-not-found",
    summary: "The PVC names a StorageClass that does not exist",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[Trait::EndsWithClass],
    explanation: "No StorageClass has this name, and no unbound PV has it as its `storageClassName`. The PVC stays \
        Pending until such a class or PV exists. This is a warning because the class may be created soon.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        TEN_GI,
        "  storageClassName: default # bad\n  storageClassName: gp3 # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check), Check::NamedClass(check_named)];

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    if let Some(name) = missing_class(resolved, cx).filter(|name| Some(*name) != cx.expected_class) {
        let (hint, fix) = advice_for_missing(name, &resolved.claim.metadata.namespace, cx);
        let (shown, taken) = (text::quoted(name), taken_volumes(resolved.claim, name, cx));
        let message =
            format!("There is no StorageClass {shown}, so the PVC stays Pending until it is created.{taken}{hint}");
        let finding = out.warn(resolved.class_field(), message, fix).involving(ObjectRef::class(name));
        cautions::if_claim_exists(finding, resolved, cx);
    }
}

fn check_named(NamedClass { class, path }: &NamedClass, cx: &Context<'_>, out: &mut Findings<'_>) {
    if class.kind == Kind::StorageClass && cx.cluster.class(&class.name).is_absent() {
        let hint = cx.cluster.likely_match(class.kind, "", &class.name) + &existing_classes(cx);
        let message = format!("There is no {class}, so the operator gets no storage until it is created.{hint}");
        out.warn(path.clone(), message, "Name a class that exists, or create this one.").involving(class.clone());
    }
}
