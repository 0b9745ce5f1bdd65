use crate::rules::chart_objects;
use crate::rules::prelude::*;
use crate::rules::shared::class_advice::make_a_default;
use crate::rules::shared::helm_values::{each_section, switch};
use crate::rules::shared::storage_values::{classes_named, is_persistence, may_make_claim, no_volume_has};

pub static RULE: Rule = Rule {
    id: "values-no-default-class",
    summary: "The values turn persistence on without a StorageClass, and there is no default class",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "The chart's PVCs would stay Pending until Flux times out, and then the release stalls. The rule \
        skips a release with `valuesFrom`, because those values may name a class.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "  annotations: {storageclass.kubernetes.io/is-default-class: \"true\"} # good\n---\n",
        SOURCE,
        RELEASE,
        "  values:\n    persistence: {enabled: true}\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Install(check)];

fn check(install: &Install<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    if install.is_remote || !install.values.unseen.is_empty() {
        return;
    }
    let (mut classless, mut has_global) = (None, false);
    each_section(&install.values.merged, &mut |place, section| {
        let has_class = classes_named(place, section).next().is_some();
        has_global |= has_class && place.keys().any(|key| key == "global");
        // Some charts name the class deeper down, as in persistence.persistentVolumeClaim.database.
        let nested = section
            .values()
            .any(|child| child.as_object().is_some_and(|child| child.keys().any(|key| key != "enabled")));
        let is_flat = !nested || section.contains_key("size");
        if classless.is_none() && is_persistence(place) && !has_class && is_flat && may_make_claim(place, section) {
            classless = switch(section).map(|switch| place.field(switch));
        }
    });
    let mut makes_default = false;
    chart_objects::each_class(install, cx, &mut |class| {
        makes_default |= class.object.as_a().is_some_and(Class::is_default)
    });
    if let Some(path) = classless.filter(|_| !has_global && !makes_default)
        && cx.class_for_classless(&install.namespace).is_absent()
        && no_volume_has("", cx)
    {
        let message = "The values turn persistence on with no class, and there is no default StorageClass, so the \
            PVC would stay Pending.";
        let fix = make_a_default(cx);
        out.warn(path, message, Fix { summary: format!("Name a class in the values. Or: {}", fix.summary), ..fix });
    }
}
