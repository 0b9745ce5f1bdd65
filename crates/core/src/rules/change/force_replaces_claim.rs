use crate::rules::prelude::*;
use crate::rules::shared::release_disks::own_claims;
use crate::rules::shared::release_settings::{before, has_text};

pub static RULE: Rule = Rule {
    id: "force-replaces-claim",
    summary: "`upgrade.force` on a release that has a bound PVC",
    severities: Severities::Warn,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "A forced upgrade replaces each object by what the chart renders. That drops a bound PVC's `volumeName`, \
        which Kubernetes refuses. Server-side apply ignores `force`, so this is not reported where `serverSideApply` is on, \
        or is left out and Flux 2.8 or later made the last revision. Nor is it reported if the values name the volume, or \
        for a ready release that has been upgraded.",
    example: Example(&[EBS_DRIVER, EBS_CLASS, RELEASE_CLAIM, SOURCE, RELEASE, "  upgrade: {force: true} # bad\n"]),
};

pub(super) const CHECKS: &[Check] = &[Check::Release(check)];

fn check(release: &Release, cx: &Context<'_>, out: &mut Findings<'_>) {
    let was_forced = before(cx).map(Release::replaces_on_upgrade);
    let has_worked = release.is_ready() && release.status.history.iter().any(|past| past.status == "superseded");
    if !release.replaces_on_upgrade()
        || release.is_remote()
        || (cx.judges_each_change() && was_forced == Some(true))
        || (has_worked && was_forced != Some(false))
    {
        return;
    }
    let claims = own_claims(release, cx);
    let is_refused = |claim: &&Claim| claim.is_bound() && !has_text(&release.spec.values, &claim.spec.volume_name);
    let Some(claim) = claims.iter::<Claim>().find(is_refused) else { return };
    let (path, name) = (path!["spec", "upgrade", "force"], text::quoted(&claim.metadata.name));
    out.warn(
        path.clone(),
        format!("A forced upgrade replaces the PVC {name} without its volumeName, which Kubernetes refuses, so the upgrade fails."),
        Fix::new("Remove force. It does not get a change to a PVC or a claim template past Kubernetes either.")
            .suggesting([Edit::Remove { path }]),
    )
    .involving(ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata));
}
