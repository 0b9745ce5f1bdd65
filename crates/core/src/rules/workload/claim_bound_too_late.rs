use crate::rules::placement::Users;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "claim-bound-too-late",
    summary: "Helm or Argo CD waits for a WaitForFirstConsumer PVC that no pod uses in time",
    severities: Severities::Warn,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "Such a PVC stays Pending until a pod uses it. Flux, and Helm with `--wait`, wait for it to bind before the \
        release counts as installed, which a CronJob, a post-install hook or a workload with no replicas never brings about. \
        Argo CD waits for it before it starts a later sync wave. The server cannot see `--wait`, so there the rule is only \
        for Flux and Argo CD.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        "volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: shop
  annotations: {argocd.argoproj.io/sync-wave: \"-1\"} # bad
spec:
",
        TEN_GI,
        DEPLOYMENT,
        RECREATE,
        POD,
        USES_DATA,
    ]),
};

pub(super) const CHECKS: &[Check] =
    &[Check::Workload(from_workload), Check::OnlyAt(&[Stage::File, Stage::Stored], &Check::AnyClaim(from_claim))];

const SYNC_WAVE: &str = "argocd.argoproj.io/sync-wave";
const HELM_HOOK: &str = "helm.sh/hook";
const FOR_HELM: &str = "Add a Job to the release that mounts the PVC once, or turn waiting off (disableWait in a \
    HelmRelease). Before the first install, you can also use a class with volumeBindingMode: Immediate.";

fn from_workload(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    let namespace = &workload.metadata.namespace;
    for (name, volume) in workload.named_claims().filter(|_| !workload.has_controller()) {
        let Known::Present(claim) = cx.cluster.claim(namespace, name) else { continue };
        let is_in_later_wave =
            |user: &Workload| wave(&claim.metadata).zip(wave(&user.metadata)).is_some_and(|(a, b)| a < b);
        let is_late =
            |user: &Workload| is_in_later_wave(user) || (starts_late(user) && helm_waiter(&claim, cx).is_some());
        if !is_late(workload) || !waits_for_pod(&ResolvedClaim::of_claim(&claim, cx), cx) {
            continue;
        }
        if !Users::of(namespace, name, cx).other_than(workload).all(is_late) {
            continue;
        }
        let (waiter, until, fix) = match helm_waiter(&claim, cx).filter(|_| !is_in_later_wave(workload)) {
            Some(waiter) => (waiter, "this workload starts no pod during the install", FOR_HELM),
            None => ("Argo CD", "this workload is in a later sync-wave", "Give the PVC the workload's sync-wave."),
        };
        let message = format!(
            "{waiter} waits for the PVC {} to bind. Its class is WaitForFirstConsumer, so that takes a pod, and {until}.",
            text::quoted(name)
        );
        out.warn(workload.path_of(volume), message, Fix::in_cluster(fix))
            .involving(ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata));
    }
}

/// In admission a claim comes before its users.
fn from_claim(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let meta = &resolved.claim.metadata;
    if flux_waits(meta, cx) == Some(true) && waits_for_pod(resolved, cx) {
        let users = Users::of(&meta.namespace, &meta.name, cx);
        if users.is_complete && users.workloads.is_empty() {
            let message = "Flux waits for the PVC to bind. Its class is WaitForFirstConsumer, and no workload uses it.";
            out.warn(resolved.class_field(), message, Fix::in_cluster(FOR_HELM));
        }
    }
}

fn waits_for_pod(resolved: &ResolvedClaim<'_>, cx: &Context<'_>) -> bool {
    let claim = resolved.claim;
    matches!(&resolved.class, Known::Present(class) if class.binds_late())
        && claim.spec.volume_name.is_empty()
        && claim.metadata.annotation(HELM_HOOK).is_none()
        && !matches!(reserved_volume(claim, cx), Known::Present(_))
}

/// Argo CD's phase and wave.
fn wave(meta: &Meta) -> Option<(i8, i64)> {
    let phase = match meta.annotation("argocd.argoproj.io/hook") {
        Some("PreSync") => -1,
        Some("PostSync") => 1,
        _ => 0,
    };
    Some((phase, meta.annotation(SYNC_WAVE).map_or(Ok(0), |wave| wave.trim().parse()).ok()?))
}

fn starts_late(user: &Workload) -> bool {
    let is_late_hook = user.metadata.annotation(HELM_HOOK).is_some_and(|hooks| !hooks.contains("pre-install"));
    user.kind == Kind::CronJob || user.replicas == Some(0) || is_late_hook
}

fn helm_waiter(claim: &Claim, cx: &Context<'_>) -> Option<&'static str> {
    let meta = &claim.metadata;
    let is_of_helm = meta.helm_release().is_some() || meta.label("app.kubernetes.io/managed-by") == Some("Helm");
    match flux_waits(meta, cx) {
        Some(waits) => waits.then_some("Flux"),
        None => (is_of_helm && cx.is_as_written()).then_some("With --wait, Helm"),
    }
}

/// `None` if no known HelmRelease made the object.
fn flux_waits(meta: &Meta, cx: &Context<'_>) -> Option<bool> {
    let (namespace, name) =
        (meta.label("helm.toolkit.fluxcd.io/namespace")?, meta.label("helm.toolkit.fluxcd.io/name")?);
    let release = cx.cluster.get::<Release>(Kind::HelmRelease, namespace, name).present()?;
    Some(release.waits() && !(cx.is_applied() && release.is_ready()))
}
