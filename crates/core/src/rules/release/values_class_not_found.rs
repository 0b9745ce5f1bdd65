use crate::rules::chart_objects;
use crate::rules::prelude::*;
use crate::rules::shared::class_advice::advice_for_missing;
use crate::rules::shared::helm_values::{each_section, text_at};
use crate::rules::shared::storage_values::{classes_named, may_make_claim, no_volume_has};

pub static RULE: Rule = Rule {
    id: "values-class-not-found",
    summary: "The values name a StorageClass that does not exist, or `\"-\"`",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "The rule covers the keys `storageClass`, `storageClassName`, `storageClassOverride` and \
        `global.defaultStorageClass`. By convention in charts, `\"-\"` turns provisioning off. The rule skips sections \
        that are turned off or use an existing PVC, and the storage tiers of object stores. It also reports nothing if \
        the chart itself creates the class, or if a PV has that class name.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "---\n",
        SOURCE,
        RELEASE,
        "  values:\n    persistence: {storageClass: standard} # bad\n    persistence: {storageClass: gp3} # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Install(check)];

fn check(install: &Install<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    if install.is_remote {
        return;
    }
    // A chart that creates StorageClasses has their names in its values.
    let mut settled = HashSet::new();
    each_section(&install.values.merged, &mut |place, section| {
        if text::folded(place.name()).contains("storageclass") {
            settled.extend(text_at(section, "name").map(str::to_owned));
        }
    });
    chart_objects::each_class(install, cx, &mut |class| settled.extend([class.object.meta().name.clone()]));
    each_section(&install.values.merged, &mut |place, section| {
        for (key, name) in classes_named(place, section).filter(|_| may_make_claim(place, section)) {
            if name == "-" && no_volume_has("", cx) {
                out.warn(
                    place.field(key),
                    format!(
                        "{key}: \"-\" turns provisioning off, and there is no PV without a class, so the PVC stays \
                        Pending."
                    ),
                    "Name a class, leave the key out to get the default, or create a PersistentVolume with no class.",
                );
            } else if is_dns_subdomain(name)
                && settled.insert(name.to_owned())
                && cx.cluster.class(name).is_absent()
                && no_volume_has(name, cx)
            {
                let (hint, fix) = advice_for_missing(name, &install.namespace, cx);
                out.warn(
                    place.field(key),
                    format!("The values name the StorageClass {}, which does not exist.{hint}", text::quoted(name)),
                    fix,
                )
                .involving(ObjectRef::class(name));
            }
        }
    });
}
