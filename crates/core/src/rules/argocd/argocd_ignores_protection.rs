use super::protection::{self, IgnoredOptions};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "argocd-ignores-protection",
    summary: "Prune=false or Delete=false is misspelt or misplaced, so Argo CD ignores it",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::AppliesToFragment],
    explanation: "Argo CD reads these options only from the annotation `argocd.argoproj.io/sync-options`. The options \
        need commas between them, and upper and lower case must match exactly. Argo CD ignores anything else without \
        an error, and deletes the PVC or PV as if it had no protection. It also ignores `helm.sh/resource-policy: \
        keep` if that is a label.",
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
    argocd.argoproj.io/sync-options: Prune=false Delete=false # bad
    argocd.argoproj.io/sync-options: Prune=false,Delete=false # good
spec:
",
        TEN_GI,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::AnyObject(check)];

fn check(object: &Object, cx: &Context<'_>, out: &mut Findings<'_>) {
    let meta = object.meta();
    let is_of_flux = matches!(cx.applied_by, Some(Applier::HelmRelease(_)));
    if is_of_flux || !matches!(object.kind, Kind::PersistentVolumeClaim | Kind::PersistentVolume) {
        return;
    }
    for IgnoredOptions { map, key, meant } in protection::ignored_options(meta) {
        let meant = meant.join(",");
        let cause = match map {
            "labels" => "it reads sync options only from annotations",
            _ if key == ARGO_SYNC_OPTIONS => "options must be spelt exactly, with commas between them",
            _ => "it does not read sync options from an annotation of this name",
        };
        out.warn(
            path!["metadata", map, key.to_owned()],
            format!("Argo CD does not read this as {meant}, because {cause}. It can still delete the object."),
            format!("Write {meant} in the annotation {ARGO_SYNC_OPTIONS}."),
        );
    }
    let is_of_argo = cx.applied_by.is_some() || meta.argo_instance().is_some();
    if is_of_argo && meta.label(HELM_POLICY) == Some("keep") && !protection::survives_deletion(meta, None) {
        out.warn(
            path!["metadata", "labels", HELM_POLICY],
            format!("Argo CD reads {HELM_POLICY} only from annotations. It can still delete the object."),
            "Move it to metadata.annotations.",
        );
    }
}
