//! A forced apply of the manifest from before `grow` or `doctor --fix`, with storage-gate installed.

use serde_json::{Value, json};

use super::CLASS;
use super::app::{App, POLICIES, REPLICAS};
use rig::objects::{self, With};
use rig::{Cluster, Output, Run, binary};

const OUTDATED: &str = "was changed in the cluster after its manifest was last applied";

fn force(cluster: &Cluster, manifest: &Value) -> Output {
    let file = cluster.scratch().write("outdated.json", manifest.to_string());
    cluster.kubectl(&["apply", "--force", "--timeout=2m", "--validate=false", "--openapi-patch=false", "-f", &file])
}

pub fn manifests_delete_nothing(cluster: &Cluster) {
    let app = App::new(cluster, "outdated", POLICIES[3]);
    let set = |size: &str| app.manifest(size).with(json!({"spec": {"replicas": REPLICAS}}));
    let claim = |name: &str, class: &str, size: &str| {
        let request = json!({"spec": {"resources": {"requests": {"storage": size}}}});
        objects::claim_of_class("outdated", name, class).with(request)
    };
    let old = [set("1Gi"), claim("grown", CLASS, "1024Mi"), claim("repaired", "di-sks", "1Gi")];
    old.iter().for_each(|manifest| drop(force(cluster, manifest).succeeds()));
    cluster.command(binary()).args(["doctor", "pvc/repaired", "-n", "outdated", "--fix", "--yes"]).run().succeeds_with(
        &["Make the same change in its manifest, or the next upgrade fails. A forced upgrade can delete the PVC"],
    );
    app.settle();
    app.grow(&["pvc/grown", "2Gi", "--yes"]).succeeds();
    app.grow(&["statefulset/db", "2Gi", "--yes", "--recreate"]).succeeds();
    app.settle();
    let before = app.pods_and_claims();

    let said = [
        ["[statefulset-change-refused]", "from \"2Gi\" to \"1Gi\"", "would delete all its PVCs"],
        ["[claim-change-refused]", "from \"2Gi\" to \"1Gi\"", "would delete the PVC"],
        ["[claim-change-refused]", "from \"disks\" to \"di-sks\"", "would delete the PVC"],
    ];
    for (manifest, words) in old.iter().zip(said) {
        let output = force(cluster, manifest).fails_with(&words).fails_with(&["Forbidden", OUTDATED]);
        assert_eq!(output.stderr.matches(words[0]).count(), 1, "{}", output.text());
    }
    for manifest in [set("2Gi"), claim("grown", CLASS, "2Gi"), claim("repaired", CLASS, "1Gi")] {
        force(cluster, &manifest).succeeds();
    }
    app.settle();
    assert_eq!(app.pods_and_claims(), before);

    // Here the manifest has changed, so the user does ask for a new PVC.
    force(cluster, &claim("grown", CLASS, "1Gi")).succeeds();
    assert_ne!(app.pods_and_claims()["grown"], before["grown"]);
}
