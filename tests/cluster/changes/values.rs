//! A HelmRelease whose values grow a claim template of the installed release.

use serde_json::json;

use rig::objects::{self, With};
use rig::{Cluster, Run, binary, flux};

pub fn are_judged_before_the_upgrade(cluster: &Cluster) {
    let (scratch, namespace) = (cluster.scratch(), "values");
    cluster.create_namespace(namespace);
    cluster.api().create(&objects::class(namespace)).succeeds();
    let request = json!({"spec": {"resources": {"requests": {"storage": "{{ .Values.persistence.size }}"}}}});
    let template =
        json!({"metadata": {"name": "data"}, "spec": objects::claim_of_class("", "", namespace).with(request)["spec"]});
    let set =
        objects::stateful_set(namespace, "shop-postgresql").with(json!({"spec": {"volumeClaimTemplates": [template]}}));
    scratch.write("values/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}");
    scratch.write("values/templates/db.yaml", set.to_string());
    cluster
        .helm(&["install", "shop", &scratch.path(namespace), "-n", namespace, "--set=persistence.size=1Gi"])
        .succeeds();
    cluster.wait_until_bound(namespace, "data-shop-postgresql-0");

    let release =
        |size| flux::release(namespace, "shop").with(json!({"spec": {"values": {"persistence": {"size": size}}}}));
    let command = "storage-gate grow statefulset/shop-postgresql 2Gi -n values";
    cluster.api().apply(&release("1Gi")).succeeds();
    cluster.api().dry_run().apply(&release("2Gi")).warns_with(&[
        "[values-change-refused]",
        "Put the old size back in the repository",
        "kubectl patch storageclass values -p 'allowVolumeExpansion: true' and then ",
        command,
    ]);
    let mut check = cluster.command(binary());
    check.args(["check", "--cluster", "--chart", &scratch.path(namespace), "-"]);
    check.run_with_input(&release("2Gi").to_string()).fails_with(&["[statefulset-change-refused]", command]);
}

/// storage-gate needs the stored release, and the PVCs under its old name.
pub fn a_rename_draws_a_warning(cluster: &Cluster) {
    let namespace = "renames";
    cluster.create_namespace(namespace);
    let claim = objects::claim_of_class(namespace, "notes", "");
    let volume =
        json!({"metadata": {"annotations": {"meta.helm.sh/release-name": "notes"}}, "spec": {"volumeName": "absent"}});
    cluster.api().create(&claim.with(volume)).succeeds();
    let release = |spec| flux::release(namespace, "notes").with(json!({"spec": spec}));
    cluster.api().apply(&release(json!({}))).succeeds();
    let warns = |spec, words: &[&str]| drop(cluster.api().dry_run().apply(&release(spec)).warns_with(words));
    warns(json!({"releaseName": "pad"}), &["[release-reinstalled]", "That deletes the PVC"]);
    warns(json!({"targetNamespace": "default"}), &["[release-reinstalled]", "Keep the target namespace"]);
    warns(json!({"values": {"fullnameOverride": "pad"}}), &["[values-drop-claim]", "kubectl annotate pvc notes"]);
}
