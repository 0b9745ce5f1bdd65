use crate::rules::prelude::*;
use crate::rules::shared::expansion::NEW_CLAIM;
use crate::rules::shared::release_disks::{self, Disk};
use crate::rules::shared::release_settings::Field;
use crate::rules::shared::template_advice::{KEEP_TEMPLATE, UNDO, UNDO_LABELS, grow};

pub static RULE: Rule = Rule {
    id: "values-change-refused",
    summary: "The values change a claim template of the release, or the StorageClass or access mode of its PVC",
    severities: Severities::Warn,
    effect: Effect::ApplyFails,
    traits: &[Trait::PlannedAsRow],
    explanation: "Kubernetes rejects the change, so the upgrade fails. Turning persistence on or off for a \
        StatefulSet is also such a change. The rule does not read the chart. It pairs a value with a PVC or a claim \
        template if the earlier value matches, if the name matches, or if there is only one candidate. If the pairing \
        is in doubt, it reports nothing.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        RELEASE_CLAIM,
        SOURCE,
        RELEASE,
        "  values:
    persistence: {accessMode: ReadWriteMany} # bad
    persistence: {accessMode: ReadWriteOnce} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Release(check)];

const FAILS: &str = "which Kubernetes refuses, so the upgrade fails";

fn check(release: &Release, cx: &Context<'_>, out: &mut Findings<'_>) {
    for field in [Field::Size, Field::Class, Field::AccessMode] {
        release_disks::each_change(release, field, cx, |setting, disk| {
            let size = Size::new(setting.value);
            let fix = match disk {
                Disk::Template(set, template) if field == Field::Size && template.claim.size().is_below(&size) => {
                    grow(set, &[(template, &size)], true, cx)
                }
                Disk::Template(..) => UNDO.into(),
                // `claim-cannot-resize` checks sizes, and a class may be set once.
                Disk::Claim(claim) if field == Field::Size || field.of(claim).is_none() => return,
                Disk::Claim(_) => format!("Keep the stored value. {NEW_CLAIM}").into(),
            };
            let from = field.of(disk.claim()).map(|old| format!(" from {}", text::quoted(&old))).unwrap_or_default();
            let message =
                format!("The values change the {field} of {disk}{from} to {}, {FAILS}.", text::quoted(setting.value));
            out.warn(setting.path.clone(), message, fix).involving(disk.reference()).variant(setting.value);
        });
    }
    release_disks::each_dropped(release, cx, |path, disk| {
        if matches!(disk, Disk::Template(..)) {
            let message = format!("The values remove {disk}, {FAILS}.");
            out.warn(path.clone(), message, KEEP_TEMPLATE).involving(disk.reference());
        }
    });
    let mut warn = |path: &FieldPath, set: &Workload, adds: bool| {
        let (verb, name) = (if adds { "add to" } else { "change" }, text::quoted(&set.metadata.name));
        let message = format!("The values {verb} the volumeClaimTemplates of the StatefulSet {name}, {FAILS}.");
        out.warn(path.clone(), message, if adds { UNDO } else { UNDO_LABELS }).involving(set.reference());
    };
    release_disks::each_relabelled(release, cx, |path, set| warn(path, set, false));
    release_disks::each_gaining_template(release, cx, |path, set| warn(path, set, true));
}
