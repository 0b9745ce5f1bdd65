use serde_json::json;

use crate::rules::placement::{Separation, Sharing, cannot_share};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "rollout-deadlock",
    summary: "A rolling update waits for a volume that the old pod still uses",
    severities: Severities::Warn,
    effect: Effect::PodCannotStart,
    traits: &[Trait::Latent],
    explanation: "A Deployment stops its old pod only after the new pod is ready, unless `maxUnavailable` allows it \
        sooner. The default of 25% rounds down to 0. The new pod cannot use a ReadWriteOncePod volume that the old pod \
        has. It can use a ReadWriteOnce disk only if it happens to land on the same node. The first install works, and \
        during the stuck update the old pod keeps serving. The rule has the same exceptions as `volume-not-shareable`.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        TEN_GI,
        DEPLOYMENT,
        "  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}} # good\n",
        POD,
        USES_DATA,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Pods(check)];

pub(super) const STOP_FIRST: &str = "strategy.rollingUpdate to {maxSurge: 0, maxUnavailable: 1}";

fn check(pods: &Pods<'_>, _: &Context<'_>, out: &mut Findings<'_>) {
    if !pods.surges_first() {
        return;
    }
    // With more replicas, these volumes already fail before any update.
    let of_sharing = pods.shared_disks().filter(|_| pods.count() == 1).find_map(|disk| match disk.sharing {
        Sharing::OnePod => {
            Some((disk, "is ReadWriteOncePod, so the new pod is never scheduled".into(), Effect::PodUnschedulable))
        }
        Sharing::OneNode if cannot_share(pods, disk) => Some((
            disk,
            "is ReadWriteOnce and attaches to one node, so a new pod on another node hangs with Multi-Attach".into(),
            Effect::PodCannotStart,
        )),
        _ => None,
    });
    let of_separation = || {
        let disk = pods.shared_disks().find(|disk| disk.narrows_nodes())?;
        let separation = Separation::all(pods.workload).find(|separation| {
            separation.spans_revisions && separation.room(pods, 1).is_some_and(|room| room == pods.count())
        })?;
        let problem = format!("cannot be used on any node that {} allows for the new pod", separation.field);
        Some((disk, problem, Effect::PodUnschedulable))
    };
    let Some((disk, problem, effect)) = of_sharing.or_else(of_separation) else { return };
    let message =
        format!("A rolling update starts a new pod before it stops an old one, and {} {problem}.", disk.name());
    // Server-side apply cannot change to Recreate while the defaulted `rollingUpdate` is stored.
    let stops_first = json!({"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}});
    let fix = Fix::new(format!(
        "Stop the old pod first: set {STOP_FIRST}. Do not switch an existing Deployment to Recreate: that fails with \
         server-side apply, which Helm 4 and Flux use."
    ));
    let fix = fix.suggesting([Edit::set(path!["spec", "strategy"], stops_first)]);
    pods.warn_of(disk, message, fix, out).effect(effect).path = path!["spec", "strategy"];
}
