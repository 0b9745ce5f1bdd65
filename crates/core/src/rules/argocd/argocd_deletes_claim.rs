use super::protection;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "argocd-deletes-claim",
    summary: "A PVC has Prune=false, and is still deleted with its Application",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "`Prune=false` protects a PVC only during a sync. Argo CD still deletes it with an Application that has the \
        resources finalizer, which an ApplicationSet adds unless it sets `preserveResourcesOnDeletion`. `Delete=false`, \
        `Delete=confirm` and `helm.sh/resource-policy: keep` prevent that. The rule is silent if the PVC's volume is known to \
        be retained, or its Application is known to lack the finalizer or to have `Delete=false` in its `syncOptions`.",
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
    // A `Delete` that is written, even `Delete=true`, shows that the author knows the difference.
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

/// The words for the deletion that takes the PVC with it.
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
    // Any of these may be the one that applies the file.
    let nearby = cx.cluster.filtered(Kind::Application, Filter::DeployingTo, &meta.namespace, "");
    let may_cascade = meta.namespace.is_empty() || nearby.objects().is_empty() || nearby.iter().any(deletes);
    may_cascade.then(|| "its Application is deleted with cascade, as `argocd app delete` does by default".into())
}

fn is_retained(resolved: &ResolvedClaim<'_>, cx: &Context<'_>) -> bool {
    match resolved.claim.spec.volume_name.as_str() {
        "" => matches!(&resolved.class, Known::Present(class) if class.reclaim_policy() == "Retain"),
        // A volume that a file names was most likely written by hand, and those are retained by default.
        name => cx.cluster.volume(name).present().map_or(!resolved.claim.is_bound(), |volume| volume.is_retained()),
    }
}
