use crate::rules::prelude::*;
use crate::rules::shared::cautions;
use crate::rules::shared::source_claim::{absence, unavailability};

pub static RULE: Rule = Rule {
    id: "data-source-unavailable",
    summary: "The snapshot or PVC to copy from is missing, or cannot be copied yet",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "The provisioner waits if the source is missing, is being deleted, is Lost, has failed, or waits for \
        a pod that no workload creates. Helm and Flux create a PVC before its snapshot. So the webhook warns about a \
        missing source only if it finds a source with a similar name, or with the same name in another namespace.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        READY_SNAPSHOT,
        CLAIM,
        TEN_GI,
        "  dataSource:
    apiGroup: snapshot.storage.k8s.io
    kind: VolumeSnapshot
    name: nigthly # bad
    name: nightly # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check)];

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let claim = resolved.claim;
    let (Some((field, written)), Some(source)) = (claim.source(), claim.copied_object()) else { return };
    // Kubernetes drops a source with a namespace unless a feature gate is on, and a stored PVC that still has the
    // namespace shows that the gate is on.
    let is_dropped = !cx.is_applied() && written.namespace.as_deref().is_some_and(|it| !it.is_empty());
    if is_dropped || claim.picks_volume() || resolved.provisioning(cx).is_some_and(|class| !class.has_sidecar()) {
        return;
    }
    let Some((problem, fix)) = problem(&source, cx) else { return };
    if resolved.volume_class().and_then(|class| matching_volume(claim, class, cx).present()).is_none() {
        let message = format!("The PVC stays Pending, as its source, the {source}, {problem}");
        let finding = out.warn(path!["spec", field, "name"], message, fix).involving(source);
        cautions::if_claim_exists(finding, resolved, cx);
    }
}

fn problem(source: &ObjectRef, cx: &Context<'_>) -> Option<(String, Fix)> {
    let ObjectRef { kind, namespace, name } = source;
    if let Some(hint) = absence(source, cx) {
        let fix = Fix::in_cluster("Create the source, or name one that exists in the PVC's namespace.");
        return (!cx.more_may_follow() || !hint.is_empty()).then(|| (format!("does not exist.{hint}"), fix));
    }
    if *kind == Kind::PersistentVolumeClaim {
        let original = cx.cluster.claim(namespace, name).present()?;
        return unavailability(&original, cx).map(|(state, fix)| (format!("{state}."), fix));
    }
    let snapshot = cx.cluster.get::<VolumeSnapshot>(*kind, namespace, name).present()?;
    // A restore that has begun continues when the snapshot is deleted. A temporary error is common while a snapshot is
    // taken, and `doctor` reports a failed snapshot separately.
    if snapshot.metadata.deletion_timestamp.is_some() && !cx.is_applied() {
        Some(("is being deleted.".into(), "Name another source.".into()))
    } else if !snapshot.status.ready_to_use && snapshot.error().is_some() && cx.is_as_written() {
        Some(("is not ready, and has an error.".into(), Fix::in_cluster("Fix the error in its status.error.")))
    } else {
        None
    }
}
