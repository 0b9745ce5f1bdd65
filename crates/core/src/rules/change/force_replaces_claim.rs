use crate::rules::prelude::*;
use crate::rules::shared::release_disks::own_claims;
use crate::rules::shared::release_settings::{before, has_text};

pub static RULE: Rule = Rule {
    id: "force-replaces-claim",
    summary: "A release that has a bound PVC sets `upgrade.force`",
    severities: Severities::Warn,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "A forced upgrade replaces each object with what the chart renders. That removes the `volumeName` of \
        a bound PVC, and Kubernetes rejects the change. Server-side apply ignores `force`. So this is not reported if \
        `serverSideApply` is on, or if it is not set and Flux 2.8 or later created the last revision. It is also not \
        reported if the values name the PV, or if the release is ready and has been upgraded before.",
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
        format!(
            "A forced upgrade replaces the PVC {name} without its volumeName, which Kubernetes refuses, so the \
            upgrade fails."
        ),
        Fix::new("Remove force. It cannot make Kubernetes accept a change to a PVC or a claim template.")
            .suggesting([Edit::Remove { path }]),
    )
    .involving(ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata));
}
