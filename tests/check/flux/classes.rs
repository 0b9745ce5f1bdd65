//! When `check --flux` reports a StorageClass as missing if the repository does not create it.

use super::{check, kustomization};
use crate::support::{CLASS, Checked, Folder, claim};

const DRIVER: &str = "---\n{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: ebs.csi.aws.com}}\n";

/// Two files name the class.
fn using(class: &str, storage: &str, flags: &[&str]) -> Checked {
    let entry = kustomization("apps", "flux-system", "./apps") + "  targetNamespace: default\n";
    let [one, two] =
        ["one", "two"].map(|name| format!("{}  storageClassName: {class}\n", claim(name, "ReadWriteOnce")));
    let files = [
        ("cluster/apps.yaml", &*entry),
        ("apps/one.yaml", &one),
        ("apps/two.yaml", &two),
        ("apps/storage.yaml", storage),
    ];
    check(Folder::with(&files).0.path(), flags)
}

#[test]
fn a_repository_that_installs_its_storage_makes_all_its_classes() {
    let installed = format!("{CLASS}{DRIVER}");
    let checked = using("fast", &installed, &[]);
    assert_eq!(checked.rules(), ["class-not-found"; 2]);
    assert!(checked.findings[0].says("There is no StorageClass \"fast\""));
    // The driver is installed outside the repository, so more classes may exist.
    using("fast", CLASS, &[]).is_clean();
    assert!(using("fast", CLASS, &["--whole-cluster"]).rules().contains(&"class-not-found"));
    using("local-path", &installed, &[]).is_clean();
    // A driver's own class is often named after the driver.
    using("ebs", &installed, &[]).is_clean();
    let unrendered = "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: acme}\n\
        spec: {chart: {spec: {chart: acme-csi, sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}}}}\n";
    using("fast", &(installed + unrendered), &[]).is_clean();
}
