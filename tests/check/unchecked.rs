//! If the rules did not run on an object, `check` reports an error or names the object in a note.

use crate::support::{CLASS, check, check_over, claim};

fn deployment(spec: &str, pod: &str, volume: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web, namespace: shop}}\nspec:\n  {spec}\n  \
        selector: {{}}\n  template:\n    spec:\n      {pod}\n      volumes: [{{name: data, {volume}}}]\n      \
        containers: [{{name: web, image: web, volumeMounts: [{{name: data, mountPath: /data}}]}}]\n"
    )
}

#[test]
fn a_workload_is_never_skipped_without_a_word() {
    let (data, name) = ("persistentVolumeClaim: {claimName: data}", "Deployment \"shop/web\"");
    let quoted = check(&[], &deployment("replicas: \"1\"", "", data));
    assert_eq!(quoted.finds("invalid-field", "Remove the quotes: replicas: 1").severity, "deny");
    let checked = check(&[], &deployment("", "tolerations: {}", data));
    assert_eq!(checked.finds("invalid-field", "accepts only a list").path, "spec.template.spec.tolerations");
    check(&[], &deployment("replicas: ${COUNT}", "", data)).is_clean().notes(&["number of pods is unknown", name]);
    check(&[], &deployment("", "affinity: ${WHERE}", data)).is_clean().notes(&["with a placeholder", name]);
    check(&[], &deployment("", "", "secret: {name: a, secretName: a}")).notes(&["Checked only in part", name]);
}

#[test]
fn what_argo_cd_deploys_is_named() {
    let application = |destination: &str| {
        format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: db, namespace: argocd}}\nspec:\n  \
            destination: {{name: {destination}, namespace: shop}}\n  \
            source: {{chart: postgresql, helm: {{valuesObject: {{persistence: {{storageClass: gp-3}}}}}}}}\n"
        )
    };
    let name = "Application \"argocd/db\"";
    check(&["--whole-cluster"], &application("prod-eu")).is_clean().notes(&["for another cluster", name]);
    let local = check(&["--whole-cluster"], &application("in-cluster"));
    local.notes(&["whose sources are not read", name]).finds("values-class-not-found", "gp-3");
}

#[test]
fn an_object_that_flux_does_not_apply_is_named() {
    let marked = CLASS.replace("gp3}", "gp3, labels: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}");
    let checked = check_over(&marked, &[], &format!("{marked}reclaimPolicy: Retain\n"));
    checked.is_clean().notes(&["Flux does not apply", "StorageClass \"gp3\""]);
}

#[test]
fn the_namespace_flag_places_the_input_and_the_stored_objects() {
    let [stored, changed] = ["ReadWriteOnce", "ReadWriteMany"].map(|mode| claim("data", mode));
    for stored in [stored.replace("data}", "data, namespace: shop}"), stored] {
        let checked = check_over(&stored, &["-n", "shop"], &changed);
        let refusal = checked.findings.iter().find(|finding| finding.rule == "claim-change-refused");
        assert!(refusal.is_some_and(|it| it.namespace == "shop" && it.says("accessModes")), "{checked:#?}");
    }
    assert_eq!(check(&["-n", "shop"], &claim("data", "RWO")).finds("invalid-field", "RWO").namespace, "shop");
}
