use crate::rules::deletion::{self, Marks};
use crate::rules::prelude::*;
use crate::rules::shared::release_disks::{self, Disk};

pub static RULE: Rule = Rule {
    id: "values-drop-claim",
    summary: "The values make Helm delete the release's own PVC",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::PlannedAsRow],
    explanation: "A chart stops rendering its PVC when persistence is turned off or `existingClaim` is set. Helm then \
        deletes the PVC, even if `existingClaim` names that same PVC. A new `fullnameOverride` renames the PVC, so \
        Helm deletes the old PVC. It also renames a StatefulSet, which then starts on empty PVCs. A PVC with \
        `helm.sh/resource-policy: keep` is not reported, unless it is renamed.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        RELEASE_CLAIM,
        SOURCE,
        RELEASE,
        "  values:\n    persistence: {existingClaim: app} # bad\n    persistence: {enabled: true} # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Release(check)];

fn check(release: &Release, cx: &Context<'_>, out: &mut Findings<'_>) {
    let helm = Applier::Helm(ObjectRef::of(Kind::HelmRelease, &release.metadata));
    let is_deleted = |disk: Disk<'_>| matches!(disk, Disk::Claim(claim) if deletion::on_sync(Some(&helm), Marks::of(&claim.metadata)).is_none());
    let keep = |disk: Disk<'_>| Command::annotate(&disk.reference(), HELM_POLICY, "keep");
    release_disks::each_dropped(release, cx, |path, disk| {
        if is_deleted(disk) {
            let setting = match path.keys().next_back() {
                Some("existingClaim") => "existingClaim set",
                _ => "persistence turned off",
            };
            out.warn(
                path.clone(),
                format!(
                    "With {setting}, the chart no longer renders {disk}, so Helm deletes it, and its data may be lost."
                ),
                Fix::run("To keep the PVC, run this before the upgrade", [keep(disk)]),
            )
            .involving(disk.reference());
        }
    });
    release_disks::each_renamed(release, cx, |path, disk| {
        let undo = "Undo the change to fullnameOverride";
        let (effect, fix) = match disk {
            Disk::Template(set, _) => (
                format!("the StatefulSet {}, which then starts on new, empty PVCs", text::quoted(&set.metadata.name)),
                format!("{undo}.").into(),
            ),
            _ if is_deleted(disk) => (
                format!("{disk}, so Helm deletes it, and its data may be lost"),
                Fix::run(
                    format!("{undo}. Or set existingClaim to the old PVC, and run this before the upgrade"),
                    [keep(disk)],
                ),
            ),
            _ => (
                format!("{disk}, so the app starts on a new, empty one"),
                format!("{undo}, or set existingClaim to the old PVC.").into(),
            ),
        };
        out.warn(path.clone(), format!("The new fullnameOverride renames {effect}."), fix).involving(disk.reference());
    });
}
