use super::protection;
use crate::rules::check::adopts_existing_claim;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "argocd-prunes-storage",
    summary: "Argo CD tracks a PVC or PV that is not in Git, and prunes it",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "Some operators copy the labels of their resource to the PVCs and PVs that they create. If Argo CD \
        tracks by label, which was the default before 3.0, it treats these PVCs and PVs as objects that were removed \
        from Git. Argo CD does not prune an object that has an owner, or a StatefulSet's PVC while the StatefulSet \
        exists. `IgnoreExtraneous` does not prevent pruning. If the Application has a status, the rule reports only \
        the objects that the status lists for pruning. Otherwise it reports objects that were exported from a cluster \
        and have a tracking label, and claim templates that have the label `argocd.argoproj.io/instance`.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: argocd}
spec:
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: shop
  labels: {app.kubernetes.io/instance: shop}
  annotations: {argocd.argoproj.io/sync-options: \"Prune=false,Delete=false\"} # good
status: {phase: Bound}
spec:
  storageClassName: gp3
",
        TEN_GI,
    ]),
};

pub(super) const CHECKS: &[Check] = &[
    Check::OnlyAt(&[Stage::File, Stage::Stored], &Check::AnyObject(of_stored)),
    Check::OnlyAt(&[Stage::File], &Check::Workload(of_templates)),
];

/// No chart sets this label, and Argo CD does not put it on claim templates.
const OWN_LABEL: &str = ARGO_TRACKING_LABELS[0];
const PROTECTION: &str = "argocd.argoproj.io/sync-options: Prune=false,Delete=false";
const TRACK_BY_ANNOTATION: &str = "set application.resourceTrackingMethod: annotation in the ConfigMap argocd-cm";

fn of_stored(object: &Object, cx: &Context<'_>, out: &mut Findings<'_>) {
    let is_from_cluster = match &object.body {
        Body::Claim(claim) => claim.is_stored(),
        Body::Volume(volume) => cx.is_applied() || !volume.is_hand_written(),
        _ => false,
    };
    // An object that we built, or that updates a stored object, is in Git.
    if is_from_cluster && cx.applied_by.is_none() && cx.before.is_none() {
        by_status(object, cx, out);
        by_label(object, cx, out);
    }
}

fn by_status(object: &Object, cx: &Context<'_>, out: &mut Findings<'_>) {
    let meta = object.meta();
    let tracking = cx.cluster.filtered(Kind::Application, Filter::Tracking, &meta.namespace, &meta.name);
    let prunes = |application: &&Application| {
        application.tracked().any(|tracked| tracked.requires_pruning && tracked.id == object.reference())
            && !protection::survives_pruning(meta, Some(application))
    };
    let Some(application) = tracking.iter().find(prunes) else { return };
    let name = match cx.hides(&application.metadata.namespace, meta) {
        true => "An Application".into(),
        false => format!("The Application {}", text::quoted(&application.metadata.name)),
    };
    let message = format!("{name} tracks it, and it is not in Git, so {}.", pruning(application));
    let label = ARGO_TRACKING_LABELS.into_iter().find(|key| meta.label(key).is_some());
    let (field, lasting_fix) = match (meta.argo_instance(), label) {
        (Some(_), _) => (path!["metadata", "annotations", ARGO_TRACKING_ID], "Or put it back in Git.".into()),
        (None, Some(label)) => (path!["metadata", "labels", label], for_copied_label()),
        (None, None) => (path!["metadata", "labels"], for_copied_label()),
    };
    out.warn(field, message, keeping(&lasting_fix));
}

/// For an Application whose status does not say what it tracks.
fn by_label(object: &Object, cx: &Context<'_>, out: &mut Findings<'_>) {
    let meta = object.meta();
    let has_owner = !meta.owner_references.is_empty() || meta.manager().is_some() || meta.is_of_chart();
    if has_owner || !cx.is_as_written() {
        return;
    }
    for label in ARGO_TRACKING_LABELS {
        let Some(application) = meta.label(label).and_then(|instance| application_named(instance, cx)) else {
            continue;
        };
        if application.tracked_storage.is_some()
            || protection::survives_pruning(meta, Some(&application))
            || !may_track_by(label, meta, cx)
        {
            continue;
        }
        let when = match stateful_set_of(object, cx) {
            Known::Absent => "Unless it is in Git".into(),
            Known::Present(set) if label == OWN_LABEL => {
                format!("Once the StatefulSet {} is deleted, even for a moment", text::quoted(&set.metadata.name))
            }
            _ => continue,
        };
        let message = format!(
            "If Argo CD tracks by label, as it did by default before 3.0, the label {label} makes it part of the \
            Application {}. {when}, {}.",
            text::quoted(&application.metadata.name),
            pruning(&application)
        );
        out.warn(path!["metadata", "labels", label], message, keeping(&for_copied_label()));
        return;
    }
}

fn of_templates(set: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    let application = if let Some(Applier::ArgoCd(application)) = cx.applied_by { Some(&**application) } else { None };
    for template in set.claim_templates() {
        let meta = &template.claim.metadata;
        if meta.label(OWN_LABEL).is_some()
            && !protection::survives_pruning(meta, application)
            && !adopts_existing_claim(template, cx)
            && may_track_by(OWN_LABEL, meta, cx)
        {
            let message = format!(
                "Its PVCs get the label {OWN_LABEL}, and are not in Git. If Argo CD tracks by that label, it can prune \
                them once the StatefulSet is deleted or renamed."
            );
            let fix = format!(
                "Remove the label before the first install. If the StatefulSet already exists, its templates cannot be \
                 changed, so annotate its PVCs with {PROTECTION}."
            );
            out.warn(template.path.join(path!["metadata", "labels", OWN_LABEL]), message, fix);
        }
    }
}

/// An Application outside Argo CD's own namespace is named `NAMESPACE_NAME` in the label.
fn application_named(instance: &str, cx: &Context<'_>) -> Option<Arc<Application>> {
    let found = match instance.split_once('_') {
        Some((namespace, name)) => cx.cluster.filtered(Kind::Application, Filter::Key, namespace, name),
        None => cx.cluster.filtered(Kind::Application, Filter::Name, "", instance),
    };
    found.find(|application: &Application| application.is_local).present()
}

/// False if there is any sign that Argo CD tracks in another way. We know only the keys of its ConfigMap.
fn may_track_by(label: &str, meta: &Meta, cx: &Context<'_>) -> bool {
    let settings = cx.cluster.filtered(Kind::ConfigMap, Filter::Name, "", "argocd-cm");
    let sets = |key: &str| settings.iter::<KeyedData>().any(|settings| settings.keys().any(|own| own == key));
    let is_annotated = |meta: &Meta| meta.annotation(ARGO_TRACKING_ID).is_some();
    let has_annotated = |kind| {
        let neighbours = cx.cluster.filtered(kind, Filter::InNamespace, &meta.namespace, "");
        neighbours.objects().iter().any(|object| is_annotated(object.meta()))
    };
    let has_other_label = label != OWN_LABEL && sets("application.instanceLabelKey");
    !(has_other_label
        || sets("application.resourceTrackingMethod")
        || is_annotated(meta)
        || [Kind::Deployment, Kind::StatefulSet].into_iter().any(has_annotated))
}

/// Argo CD treats a StatefulSet as the owner of its PVCs, for any ordinal.
fn stateful_set_of(object: &Object, cx: &Context<'_>) -> Known<Arc<Workload>> {
    match object.as_a().and_then(Claim::stem_and_ordinal) {
        Some((stem, _)) => {
            cx.cluster.filtered(Kind::StatefulSet, Filter::MakingClaims, &object.meta().namespace, stem).find(|_| true)
        }
        // If we see only part of the cluster, the object is more likely an export that was committed to Git.
        None if !cx.cluster.all(object.kind).complete => Known::Unknown,
        None => Known::Absent,
    }
}

fn pruning(application: &Application) -> &'static str {
    match application.prunes_automatically {
        true => "Argo CD prunes it automatically, which can delete its data",
        false => "a sync with --prune deletes it, and its data can be lost",
    }
}

fn for_copied_label() -> String {
    format!("Then stop the tool that created it from copying Argo CD's tracking label, or {TRACK_BY_ANNOTATION}.")
}

/// The object is not in a repository, so the user must annotate it in the cluster.
fn keeping(lasting_fix: &str) -> Fix {
    Fix::in_cluster(format!("To keep it, annotate it in the cluster with {PROTECTION}. {lasting_fix}"))
}
