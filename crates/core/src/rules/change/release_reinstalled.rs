use crate::rules::deletion::{self, Marks, Reinstall};
use crate::rules::prelude::*;
use crate::rules::shared::release_disks;
use crate::rules::shared::release_settings::before;

pub static RULE: Rule = Rule {
    id: "release-reinstalled",
    summary: "A new release name or namespace makes Flux uninstall a release that has PVCs",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::PlannedAsRow],
    explanation: "Flux uninstalls a release and installs it again when its release name, target namespace, storage \
        namespace or chart name changes. Setting `targetNamespace` also changes the release name, unless \
        `releaseName` is set. The uninstall deletes each PVC whose manifest does not have `helm.sh/resource-policy: \
        keep`. It also deletes the PVCs of a StatefulSet with `whenDeleted: Delete`. With a new name or in a new \
        namespace, the app starts on empty PVCs even if the old PVCs are kept.",
    example: Example(&[
        STORED,
        EBS_DRIVER,
        EBS_CLASS,
        RELEASE_CLAIM,
        SOURCE,
        RELEASE,
        RELEASE,
        "  releaseName: shop # bad\n  releaseName: app # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Release(check)];

fn check(release: &Release, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(stored) = before(cx).filter(|_| !release.is_remote()) else { return };
    // A path or a reference need not end in the chart's name.
    let chart = |of: &Release| Some(Chart::of(of)).filter(|it| it.versions.is_some()).and_then(|it| it.name);
    let charts = chart(stored).zip(chart(release));
    let charts = charts.as_ref().map(|(old, new)| (old.as_str(), new.as_str()));
    let Some(Reinstall { field, what, old, new }) = deletion::reinstall(stored, release, charts) else { return };

    let [claims, sets] =
        [Kind::PersistentVolumeClaim, Kind::StatefulSet].map(|kind| release_disks::own(kind, stored, cx));
    let helm = Applier::Helm(ObjectRef::of(Kind::HelmRelease, &stored.metadata));
    let is_deleted = |object: &&Object| {
        deletion::on_removal(&helm, Marks::of(object.meta())).is_none()
            && object.as_a().is_none_or(|set: &Workload| set.retention.deletes_with_set)
    };
    let has_data = |object: &&Object| object.as_a().is_none_or(|set: &Workload| set.claim_templates().next().is_some());
    let mut all = claims.objects().iter().chain(sets.objects()).filter(has_data);
    let keeps_names =
        stored.release_name() == release.release_name() && stored.target_namespace() == release.target_namespace();
    let deleted = all.clone().find(is_deleted);
    let Some(object) = deleted.or(all.next().filter(|_| !keeps_names)) else { return };

    let name = text::quoted(&object.meta().name);
    let disk = match object.kind {
        Kind::StatefulSet => format!("the PVCs of the StatefulSet {name}"),
        _ => format!("the PVC {name}"),
    };
    let effect = match deleted {
        Some(_) => format!("That deletes {disk}, and the data may be lost"),
        None => format!("The new release may then start on empty PVCs, and not on {disk}"),
    };
    let (old, new) = (text::quoted(&old), text::quoted(&new));
    out.warn(
        field,
        format!("The {what} changes from {old} to {new}, so Flux uninstalls the release first. {effect}."),
        format!(
            "Keep the {what} {old}. To change it, add a second HelmRelease, and copy the data to it with pv-migrate."
        ),
    )
    .involving(object.reference());
}
