use crate::rules::placement::Users;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "claim-bound-too-late",
    summary: "Helm or Argo CD waits for a WaitForFirstConsumer PVC that no pod uses in time",
    severities: Severities::Warn,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "A WaitForFirstConsumer PVC stays Pending until a pod uses it. Flux, and Helm with `--wait`, wait for \
        the PVC to bind before the release counts as installed. A CronJob, a post-install hook or a workload with no \
        replicas does not start a pod in time. Argo CD waits for the PVC before it starts a later sync wave or a \
        PostSync hook, and reports the Application as Progressing until then. A PVC that no workload uses is reported \
        only if all workloads are known. The webhook cannot see `--wait`, so in the webhook the rule covers only Flux \
        and Argo CD.",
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
const ARGO_HOOK: &str = "argocd.argoproj.io/hook";
const IGNORE_HEALTH: &str = "argocd.argoproj.io/ignore-healthcheck";
/// The CRDs of workloads whose volumes we do not read.
const OTHER_WORKLOADS: [&str; 3] =
    ["rollouts.argoproj.io", "deploymentconfigs.apps.openshift.io", "virtualmachines.kubevirt.io"];
const FOR_HELM: &str = "Add a Job to the release that mounts the PVC once, or turn waiting off (disableWait in a \
    HelmRelease). Before the first install, you can also use a class with volumeBindingMode: Immediate.";
const FOR_ARGO: &str = "Add a Job in the PVC's sync-wave that mounts it once. Before the first sync, you can also \
    use a class with volumeBindingMode: Immediate.";

#[derive(Clone, Copy, PartialEq)]
enum Waiter {
    ArgoCd,
    Flux,
    Helm,
}

impl Waiter {
    fn of_applier(applier: &Applier) -> Option<Self> {
        match applier {
            Applier::ArgoCd(_) => Some(Self::ArgoCd),
            Applier::HelmRelease(release) => release.waits().then_some(Self::Flux),
            _ => None,
        }
    }

    fn of_marks(meta: &Meta, cx: &Context<'_>) -> Option<Self> {
        let has_wave = meta.annotation(SYNC_WAVE).is_some() && !meta.is_of_chart();
        match flux_waits(meta, cx) {
            Some(waits) => waits.then_some(Self::Flux),
            None if !cx.is_as_written() => None,
            None if has_wave || meta.argo_instance().is_some() => Some(Self::ArgoCd),
            None => meta.is_of_chart().then_some(Self::Helm),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::ArgoCd => "Argo CD",
            Self::Flux => "Flux",
            Self::Helm => "With --wait, Helm",
        }
    }

    /// Whether the workload starts no pod while this tool waits.
    fn outwaits(self, user: &Workload) -> bool {
        let is_late_hook = || user.metadata.annotation(HELM_HOOK).is_some_and(|hooks| !hooks.contains("pre-install"));
        // Under Argo CD, zero replicas usually means that the app is switched off, and that its PVC was bound long ago.
        user.kind == Kind::CronJob || (self != Self::ArgoCd && (user.replicas == Some(0) || is_late_hook()))
    }
}

fn from_workload(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    let namespace = &workload.metadata.namespace;
    for (name, volume) in workload.named_claims().filter(|_| !workload.has_controller()) {
        let Known::Present(claim) = cx.cluster.claim(namespace, name) else { continue };
        // The tool that applies a built workload may not apply its PVC, so `from_claim` reports built workloads.
        let helm = || {
            let waiter = cx.applied_by.is_none().then(|| Waiter::of_marks(&claim.metadata, cx)).flatten();
            waiter.filter(|waiter| *waiter != Waiter::ArgoCd)
        };
        let outwaiting = |user: &Workload| Waiter::Helm.outwaits(user).then(helm).flatten();
        let is_late = |user: &Workload| is_in_later_wave(user, &claim, cx) || outwaiting(user).is_some();
        if !is_late(workload) || !waits_for_pod(&ResolvedClaim::of_claim(&claim, cx), cx) {
            continue;
        }
        let users = Users::of(namespace, name, cx);
        if !users.other_than(workload).all(|user| is_late(user) || user.kind == Kind::CronJob) {
            continue;
        }
        let (waiter, until, fix) = match outwaiting(workload).filter(|_| !is_in_later_wave(workload, &claim, cx)) {
            Some(waiter) => (waiter, "this workload starts no pod during the install", FOR_HELM),
            // Do not suggest making the PVC a hook too: Argo CD would delete it before each sync.
            None if phase(&workload.metadata, true) > 0 => (Waiter::ArgoCd, "this hook runs only after that", FOR_ARGO),
            None => (Waiter::ArgoCd, "this workload is in a later sync-wave", "Give the PVC the workload's sync-wave."),
        };
        let message = format!(
            "{} waits for the PVC {} to bind. Its class is WaitForFirstConsumer, so binding needs a pod, and {until}.",
            waiter.name(),
            text::quoted(name)
        );
        out.warn(workload.path_of(volume), message, Fix::in_cluster(fix))
            .involving(ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata));
    }
}

/// In admission, a PVC arrives before the workloads that use it.
fn from_claim(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let (claim, meta) = (resolved.claim, &resolved.claim.metadata);
    let applier = cx.applied_by.filter(|it| matches!(it, Applier::ArgoCd(_) | Applier::HelmRelease(_)));
    let Some(waiter) = applier.map_or_else(|| Waiter::of_marks(meta, cx), Waiter::of_applier) else { return };
    let is_argo = waiter == Waiter::ArgoCd;
    if !waits_for_pod(resolved, cx) || (is_argo && meta.annotation(IGNORE_HEALTH) == Some("true")) {
        return;
    }
    let users = Users::of(&meta.namespace, &meta.name, cx);
    let is_left_to_us = |user: &Workload| (is_argo || cx.applied_by.is_some()) && !is_in_later_wave(user, claim, cx);
    let cause = match users.workloads.first() {
        None if users.is_complete && !may_have_unseen_user(meta, waiter, cx) => "no workload uses it".into(),
        Some(first) if users.workloads.iter().all(|user| waiter.outwaits(user) && is_left_to_us(user)) => {
            format!("the {} that uses it starts no pod in time", first.kind)
        }
        _ => return,
    };
    let (name, until, fix) = match is_argo {
        true => (waiter.name(), " before it calls the Application Healthy or starts a later sync-wave", FOR_ARGO),
        false => (waiter.name(), "", FOR_HELM),
    };
    let claim_name = text::quoted(&meta.name);
    let message = format!(
        "{name} waits for the PVC {claim_name} to bind{until}. Its class is WaitForFirstConsumer, and {cause}."
    );
    out.warn(resolved.class_field(), message, Fix::in_cluster(fix));
}

fn may_have_unseen_user(claim: &Meta, waiter: Waiter, cx: &Context<'_>) -> bool {
    let has_crd =
        |name: &&str| !cx.cluster.ask(&Query::key(Kind::CustomResourceDefinition, "", name)).objects().is_empty();
    let has_unbuilt_sources = || {
        let applications = cx.cluster.filtered(Kind::Application, Filter::DeployingTo, &claim.namespace, "");
        cx.applied_by.is_none() && (cx.chart_may_make_in(&claim.namespace) || !applications.objects().is_empty())
    };
    cx.lacks_generated() && (OTHER_WORKLOADS.iter().any(has_crd) || (waiter != Waiter::Flux && has_unbuilt_sources()))
}

fn waits_for_pod(resolved: &ResolvedClaim<'_>, cx: &Context<'_>) -> bool {
    let claim = resolved.claim;
    matches!(&resolved.class, Known::Present(class) if class.binds_late())
        && claim.spec.volume_name.is_empty()
        && claim.metadata.annotation(HELM_HOOK).is_none()
        && !matches!(reserved_volume(claim, cx), Known::Present(_))
}

fn is_in_later_wave(user: &Workload, claim: &Claim, cx: &Context<'_>) -> bool {
    let is_of_argo = match cx.applied_by {
        Some(Applier::HelmRelease(_)) => return false,
        Some(Applier::ArgoCd(_)) => true,
        _ => claim.metadata.argo_instance().is_some(),
    };
    let place = |meta: &Meta| {
        let weight = || meta.annotation("helm.sh/hook-weight").filter(|_| is_of_argo);
        let wave = meta.annotation(SYNC_WAVE).or_else(weight).map_or(Ok(0), |wave| wave.trim().parse::<i64>());
        Some((phase(meta, is_of_argo), wave.ok()?))
    };
    place(&claim.metadata).zip(place(&user.metadata)).is_some_and(|(claim, user)| claim < user)
}

/// The first phase of a sync in which Argo CD applies the object. Argo CD treats Helm's hooks as its own hooks.
fn phase(meta: &Meta, with_helm_hooks: bool) -> i8 {
    let hooks = meta.annotation(ARGO_HOOK).or_else(|| meta.annotation(HELM_HOOK).filter(|_| with_helm_hooks));
    let phases = hooks.unwrap_or_default().split(',').filter_map(|hook| match hook.trim() {
        "PreSync" | "pre-install" | "pre-upgrade" => Some(-1),
        "Sync" => Some(0),
        "PostSync" | "post-install" | "post-upgrade" => Some(1),
        _ => None,
    });
    phases.min().unwrap_or(0)
}

/// `None` if no known HelmRelease created the object.
fn flux_waits(meta: &Meta, cx: &Context<'_>) -> Option<bool> {
    let (namespace, name) =
        (meta.label("helm.toolkit.fluxcd.io/namespace")?, meta.label("helm.toolkit.fluxcd.io/name")?);
    let release = cx.cluster.get::<Release>(Kind::HelmRelease, namespace, name).present()?;
    Some(release.waits() && !(cx.is_applied() && release.is_ready()))
}
