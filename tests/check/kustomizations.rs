//! The checks of Flux's Kustomizations that need no build.

use crate::support::{Folder, check, check_over};

fn kustomization(name: &str, spec: &str) -> String {
    let source = if spec.contains("sourceRef") { "" } else { "sourceRef: {kind: GitRepository, name: flux-system}, " };
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n\
        metadata: {{name: {name}, namespace: flux-system}}\nspec: {{{source}{spec}}}\n---\n"
    )
}

const SHOP: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}\n";

#[test]
fn what_a_kustomization_names_must_exist() {
    let among = |spec| {
        check(&["--whole-cluster"], &[kustomization("apps", spec), kustomization("infra", ""), SHOP.into()].concat())
    };
    for spec in [
        "dependsOn: [{name: infra}], targetNamespace: shop",
        "sourceRef: {kind: ExternalArtifact, name: apps}",
        "targetNamespace: web, kubeConfig: {secretRef: {name: edge}}",
        "postBuild: {substitute: {UID: '568'}}, timeout: '${TIMEOUT}'",
    ] {
        among(spec).is_clean();
    }
    for (spec, rule, words) in [
        ("dependsOn: [{name: infar}]", "missing-dependency", "Did you mean \"infra\"?"),
        ("dependsOn: [{name: apps}]", "impossible-dependency", "The Kustomization lists itself"),
        ("dependsOn: [{name: flux-system/infra}]", "impossible-dependency", "{namespace: flux-system, name: infra}"),
        ("sourceRef: {kind: GitRepository, name: fleet}", "missing-source", "GitRepository \"flux-system/fleet\""),
        ("sourceRef: {kind: GitRepository, name: flux-system, namespace: shop}", "missing-source", "shop/flux-system"),
        ("targetNamespace: web", "missing-namespace", "\"web\" does not exist"),
        ("sourceRef: {kind: Git, name: fleet}", "invalid-field", "not one of GitRepository"),
        ("postBuild: {substitute: {UID: 568}}", "invalid-field", "Quote it"),
        ("dependsOn: [infra]", "invalid-field", "Make it a map"),
        ("substitute: {APP: web}", "unknown-field", "under spec.postBuild"),
    ] {
        among(spec).finds(rule, words);
    }
}

#[test]
fn kustomizations_may_wait_for_each_other() {
    let ring =
        kustomization("apps", "dependsOn: [{name: infra}]") + &kustomization("infra", "dependsOn: [{name: apps}]");
    let checked = check(&[], &ring);
    assert_eq!(checked.rules(), ["dependency-cycle"; 2]);
    assert!(checked.findings[0].says("These Kustomizations wait for each other"), "{checked:#?}");
}

#[test]
fn over_a_cluster_a_kustomization_may_bring_its_namespace() {
    check_over(SHOP, &[], &kustomization("apps", "targetNamespace: web")).is_clean();
    check_over(SHOP, &[], &kustomization("apps", "targetNamespace: shpo")).finds("missing-namespace", "Did you mean");
}

#[test]
fn the_file_of_kustomize_is_not_taken_for_a_typo() {
    check(&[], &format!("{SHOP}---\nkind: Kustomization\nmetadata: {{name: a}}\nresources: []\n")).is_clean();
}

#[test]
fn a_flux_repository_gets_the_command_for_each_entry() {
    let folder = Folder::with(&[
        (".git/HEAD", ""),
        ("k8s/clusters/lab one/apps.yaml", &kustomization("apps", "path: ./apps")),
        ("k8s/clusters/prod/apps.yaml", &kustomization("apps", "path: ./apps")),
        ("k8s/apps/ks.yaml", &kustomization("shop", "path: ./apps/shop")),
        ("k8s/old/apps/mail/ks.yaml", &kustomization("mail", "path: ./mail")),
    ]);
    let entries = || {
        let notes = folder.check(&["."]).output.stderr;
        Vec::from_iter(
            notes.lines().filter_map(|line| Some(line.split_once("storage-gate check --flux ")?.1.to_owned())),
        )
    };
    assert_eq!(entries(), ["'k8s/clusters/lab one'", "k8s/clusters/prod"]);
    folder.write("sync/patch.yaml", kustomization("flux-system", "path: ./k8s/clusters/prod"));
    folder.write("sync/base.yaml", kustomization("flux-system", "path: './k8s/clusters/${NAME}'"));
    assert_eq!(entries(), ["k8s/clusters/prod"]);
}
