use crate::rules::prelude::*;
use crate::rules::shared::release_disks::{self, Disk};

pub static RULE: Rule = Rule {
    id: "values-drop-claim",
    summary: "The values make Helm delete the release's own PVC",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "A chart stops rendering its PVC when persistence is turned off or `existingClaim` is set, and Helm deletes \
        what it no longer renders, even if `existingClaim` names that very PVC. Not reported for a PVC with \
        `helm.sh/resource-policy: keep`, nor where `existingClaim` names another one.",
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

const POLICY: &str = "helm.sh/resource-policy";

fn check(release: &Release, cx: &Context<'_>, out: &mut Findings<'_>) {
    release_disks::each_dropped(release, cx, |path, disk| {
        let Disk::Claim(Claim { metadata, .. }) = disk else { return };
        if metadata.annotation(POLICY) == Some("keep") {
            return;
        }
        let keep = Command::annotate(&disk.reference(), POLICY, "keep");
        let setting = match path.keys().next_back() {
            Some("existingClaim") => "existingClaim set",
            _ => "persistence turned off",
        };
        out.warn(
            path.clone(),
            format!("With {setting}, the chart no longer renders {disk}, so Helm deletes it, and its data may go too."),
            Fix::run("To keep the PVC, run this before the upgrade", [keep]),
        )
        .involving(disk.reference());
    });
}
