use super::protection;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "argocd-deletes-claim",
    summary: "A PVC has Prune=false, but Argo CD still deletes it with its Application",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "`Prune=false` protects a PVC only during a sync. If the Application has the resources finalizer, \
        Argo CD still deletes the PVC when the Application is deleted. An ApplicationSet adds this finalizer unless it \
        sets `preserveResourcesOnDeletion`. To keep the PVC, use `Delete=false`, `Delete=confirm` or \
        `helm.sh/resource-policy: keep`. The rule reports nothing if we know that the PV is retained, that the \
        Application does not have the finalizer, or that the Application has `Delete=false` in its `syncOptions`.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        "---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: shop
  annotations:
    argocd.argoproj.io/sync-options: Prune=false # bad
    argocd.argoproj.io/sync-options: Prune=false,Delete=false # good
spec:
",
        TEN_GI,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::OnlyAt(&[Stage::File, Stage::Stored], &Check::AnyClaim(check))];

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let meta = &resolved.claim.metadata;
    // If the author wrote any `Delete` option, even `Delete=true`, they know how it differs from `Prune`.
    let looks_protected = protection::survives_pruning(meta, None) && meta.sync_option("Delete").is_none();
    if !looks_protected
        || protection::survives_deletion(meta, None)
        || protection::ignored_options(meta).next().is_some()
        || cx.any_unknown(meta.annotation(ARGO_SYNC_OPTIONS))
        || !meta.owner_references.is_empty()
        || is_retained(resolved, cx)
    {
        return;
    }
    let Some(application) = deleting_application(resolved.claim, cx) else { return };
    let prune = meta.sync_option("Prune").unwrap_or_default();
    out.warn(
        path!["metadata", "annotations", ARGO_SYNC_OPTIONS],
        format!("Prune={prune} protects the PVC only during a sync. Argo CD still deletes it when {application}."),
        format!("Add Delete={prune} to the annotation, after a comma."),
    );
}

/// Describes, for the message, the deletion that also deletes the PVC.
fn deleting_application(claim: &Claim, cx: &Context<'_>) -> Option<String> {
    let meta = &claim.metadata;
    let deletes = |it: &Application| it.cascades && !protection::survives_deletion(meta, Some(it));
    let named = |it: &Application| match cx.value(&it.metadata.name) {
        Known::Present(name) => format!("the Application {} is deleted", text::quoted(name)),
        _ => "its Application is deleted".into(),
    };
    match cx.applied_by {
        Some(Applier::ArgoCd(application)) => return deletes(application).then(|| named(application)),
        Some(Applier::HelmRelease(_)) => return None,
        _ => {}
    }
    let tracking = cx.cluster.filtered(Kind::Application, Filter::Tracking, &meta.namespace, &meta.name);
    if let Some(application) = tracking.iter::<Application>().next() {
        return deletes(application).then(|| named(application));
    }
    if cx.is_applied() || meta.manager().is_some_and(|manager| manager.kind != Kind::Application) {
        return None;
    }
    // Any of these Applications may apply the file.
    let nearby = cx.cluster.filtered(Kind::Application, Filter::DeployingTo, &meta.namespace, "");
    let may_cascade = meta.namespace.is_empty() || nearby.objects().is_empty() || nearby.iter().any(deletes);
    may_cascade.then(|| "its Application is deleted with cascade, as `argocd app delete` does by default".into())
}

fn is_retained(resolved: &ResolvedClaim<'_>, cx: &Context<'_>) -> bool {
    match resolved.claim.spec.volume_name.as_str() {
        "" => matches!(&resolved.class, Known::Present(class) if class.reclaim_policy() == "Retain"),
        // A PV that a file names was most likely written by hand, and Kubernetes retains hand-written PVs by default.
        name => cx.cluster.volume(name).present().map_or(!resolved.claim.is_bound(), |volume| volume.is_retained()),
    }
}
