//! Edits that could lose data once the file is applied. tests/cluster/check/forced.rs shows that they would.

use super::{FILE, becomes, fixed, read, release, stays};
use crate::support::{CLASS, Folder, claim};

const MAYBE_STORED: [&str; 1] = ["may be in a cluster already"];
const DECISIVE: [&str; 1] = ["decides where data is or what deletes it"];
const TYPO: &str = "  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapShot, name: a}\n";

const KUSTOMIZATION: &str = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\n\
    spec:\n  sourceRef: {kind: GitRepository, name: apps}\n";

fn stateful_set(template: &str, more: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {{name: db}}\nspec:\n  \
        template: {{spec: {{containers: [{{name: db, image: db}}]}}}}\n  volumeClaimTemplates:\n  - metadata: {{name: data}}\n    \
        spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}, {template}}}\n{more}"
    )
}

#[test]
fn a_claim_that_could_have_been_applied_stays() {
    let good = claim("data", "ReadWriteOnce");
    stays(&format!("{good}{TYPO}"), "dropped-data-source").notes(&MAYBE_STORED);
    for field in ["  storageClass: gp3\n", "storageClassName: gp3\n", "  volumemode: Block\n"] {
        stays(&format!("{good}{field}"), "unknown-field").notes(&MAYBE_STORED);
    }
    stays(&stateful_set("storageClass: gp3", ""), "unknown-field").notes(&MAYBE_STORED);
    stays(&stateful_set("", "  replica: 1\n"), "unknown-field").notes(&MAYBE_STORED);
    stays(&stateful_set(TYPO.trim(), ""), "dropped-data-source").notes(&MAYBE_STORED);
    becomes("", &stateful_set("volumeMode: block", ""), &stateful_set("volumeMode: Block", ""));

    // An earlier version of the file may have been applied.
    let (text, _) = fixed(&format!("{}{TYPO}", good.replace("1Gi", "1GiB")), &[]);
    assert_eq!(text, format!("{good}{TYPO}"));
}

#[test]
fn a_claim_is_fixed_only_where_the_stored_objects_show_it_to_be_new() {
    let new = claim("data", "ReadWriteOnce") + "  storageClass: gp3\n";
    let in_shop = |text: &str| text.replace("data}", "data, namespace: shop}");
    let is_fixed = |text: &str, files: &[(&str, &str)]| {
        let folder = Folder::with(&[&[("app/input.yaml", text), ("stored/class.yaml", CLASS)], files].concat());
        folder.check(&["--fix", "--stored", "stored", "app"]);
        read(&folder, &format!("app/{FILE}")) == text.replace("storageClass", "storageClassName")
    };
    let stored = in_shop(&claim("data", "ReadWriteOnce"));
    assert!(is_fixed(&new, &[]));
    assert!(is_fixed(&in_shop(&new), &[("stored/claim.yaml", &stored.replace("shop", "blog"))]));
    assert!(!is_fixed(&in_shop(&new), &[("stored/claim.yaml", &stored)]));
    assert!(!is_fixed(&new, &[("stored/claim.yaml", &stored)]), "it may be applied in that namespace");
    assert!(!is_fixed(&new, &[("app/kustomization.yaml", "namePrefix: a-\nresources: [input.yaml]\n")]));
    assert!(!is_fixed(&new, &[("stored/claim.yaml", &format!("{stored}  [\n"))]));
}

#[test]
fn what_a_release_or_a_kustomization_deploys_stays() {
    let app = release("app").replace("  values:\n", "");
    for field in ["  vaules: {persistence: {enabled: false}}\n", "  valuesfrom: [{kind: Secret, name: a}]\n"] {
        stays(&format!("{app}{field}"), "unknown-field").notes(&MAYBE_STORED);
    }
    stays(&format!("{KUSTOMIZATION}  postbuild: {{substitute: {{APP: a}}}}\n"), "unknown-field").notes(&MAYBE_STORED);
    let uninstalls = "    podLabels: {port: 80}\n  upgrade: {remediation: {strategy: uninstall}}\n";
    stays(&(release("app") + uninstalls), "value-not-text").notes(&MAYBE_STORED);
    becomes(KUSTOMIZATION, "  intervall: 10m\n  wait: \"true\"\n", "  interval: 10m\n  wait: true\n");
}

#[test]
fn what_decides_a_namespace_or_a_deletion_stays() {
    let app = release("app").replace("  values:\n", "");
    for (text, rule) in [
        (claim("data", "ReadWriteOnce").replace("data}", "data, namespce: shop}"), "unknown-field"),
        (claim("data", "ReadWriteOnce") + "namespace: shop\n", "unknown-field"),
        (format!("{app}  targetnamespace: shop\n"), "unknown-field"),
        (format!("{app}  upgrade: {{remediaton: {{retries: 3}}}}\n"), "unknown-field"),
        (format!("{app}  upgrade: {{remediation: {{strategy: Uninstall}}}}\n"), "invalid-field"),
        (format!("{KUSTOMIZATION}  prune: true\n  Path: ./apps\n"), "unknown-field"),
        (format!("{KUSTOMIZATION}  prune: \"true\"\n"), "invalid-field"),
        (stateful_set("", "  persistentVolumeClaimRetentionPolicy: {whenScaled: delete}\n"), "invalid-field"),
    ] {
        stays(&text, rule).notes(&DECISIVE);
    }
}
