//! `check --cluster`.

use serde_json::{Value, json};

use super::Checked;
use rig::objects::{self, With};
use rig::{Cluster, Kubernetes, assert_contains, binary};

fn check(cluster: &Cluster, flags: &[&str], objects: &[&Value]) -> Checked {
    let input: Vec<_> = objects.iter().map(ToString::to_string).collect();
    Checked::of(cluster.command(binary()), &[&["--cluster"], flags].concat(), &input.join("\n"))
}

#[test]
fn files_are_laid_over_the_cluster() {
    let cluster = Cluster::start(Kubernetes::V1_24);
    let api = cluster.api();
    api.create(&objects::csi_driver(rig::PROVISIONER)).succeeds();
    api.create(&objects::class("standard")).succeeds();
    let (claim, class) = (objects::claim("default", "data"), "spec.storageClassName");

    // The classes and the version are the cluster's, and a file replaces the live object of its name.
    check(&cluster, &[], &[&claim]).finds("no-default-class", class, "forever");
    check(&cluster, &["--kube-version=1.30"], &[&claim]).finds("no-default-class", class, "until there is one");
    check(&cluster, &[], &[&claim, &objects::default_class("standard")]).is_clean();
    let typo = objects::claim_of_class("default", "data", "standrad");
    check(&cluster, &[], &[&typo]).finds("class-not-found", class, "Did you mean \"standard\"?");

    // An existing PVC keeps its class.
    let block = json!({"spec": {"volumeMode": "Block"}});
    api.create(&objects::claim_of_class("default", "data", "standard").with(block.clone())).succeeds();
    let unplaced = |object: Value| object.with(json!({"metadata": {"namespace": null}}));
    check(&cluster, &[], &[&unplaced(claim.clone().with(block))]).is_clean();
    let deployment = unplaced(objects::deployment_mounting("default", "web", "data"));
    let deployment = deployment.with(json!({"spec": {"strategy": {"type": "Recreate"}}}));
    let mount = "spec.template.spec.containers[0].volumeMounts[0]";
    check(&cluster, &[], &[&deployment]).finds("volume-mode-mismatch", mount, "Block");

    // The default namespace comes from -n, or else from the context. "data" is a Block PVC in `default` only.
    cluster.create_namespace("shop");
    api.create(&objects::claim_of_class("shop", "data", "standard")).succeeds();
    let in_shop = cluster.scratch().write("shop.yaml", std::fs::read(cluster.kubeconfig()).unwrap());
    cluster.kubectl(&["--kubeconfig", &in_shop, "config", "set-context", "--current", "--namespace=shop"]).succeeds();
    let as_block = unplaced(claim.clone().with(json!({"spec": {"volumeMode": "Block"}})));
    for flags in [["--kubeconfig", &in_shop], ["-n", "shop"]] {
        let checked = check(&cluster, &flags, &[&as_block]);
        assert_eq!(checked.finds("claim-change-refused", "spec.volumeMode", "to \"Block\"")["namespace"], "shop");
    }
    check(&cluster, &["--kubeconfig", &in_shop, "-n", "default"], &[&as_block]).is_clean();

    // Secrets are read with the user's own permissions.
    let name = "csi.storage.k8s.io/provisioner-secret-name";
    let with_secret =
        objects::class("secret").with(json!({"parameters": {name: "login", format!("{name}space"): "default"}}));
    check(&cluster, &[], &[&with_secret]).finds("missing-secret", &format!("parameters[{name:?}]"), "default/login");
    let volumes = json!([{"name": "data", "secret": {"secretName": "login"}}]);
    let mounting = deployment.with(json!({"spec": {"template": {"spec": {"volumes": volumes}}}}));
    let secret_name = "spec.template.spec.volumes[0].secret.secretName";
    check(&cluster, &[], &[&mounting]).finds("mounted-object-not-found", secret_name, "default/login");
    cluster.kubectl(&["create", "secret", "generic", "login"]).succeeds();
    check(&cluster, &[], &[&with_secret, &mounting]).is_clean();

    // A file without a stored annotation may remove it, or may leave it in place.
    let marked =
        |value: &str| json!({"metadata": {"annotations": {"storageclass.kubernetes.io/is-default-class": value}}});
    let (slow, new_claim) = (objects::class("slow"), objects::claim("default", "new"));
    api.create(&slow.clone().with(marked("True"))).succeeds();
    check(&cluster, &[], &[&slow]).is_clean();
    api.patch(&slow, &marked("true")).succeeds();
    check(&cluster, &[], &[&slow, &objects::default_class("standard")]).is_clean();
    let checked = check(&cluster, &[], &[&slow, &new_claim]);
    assert_contains(&checked.is_clean().stderr, &["Checked without storageclass.kubernetes.io/is-default-class"]);

    // If the user may not read a kind, it counts as unknown and a note says so.
    cluster.kubectl(&["create", "serviceaccount", "nobody"]).succeeds();
    let checked = check(&cluster, &["--kubeconfig", &cluster.kubeconfig_for("default", "nobody")], &[&claim]);
    assert_contains(&checked.is_clean().stderr, &["Not checked against storageclasses", "forbidden"]);
}

#[test]
fn a_chart_is_checked_against_the_kinds_that_the_cluster_serves() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    cluster.api().create(&objects::default_class("standard")).succeeds();
    cluster.api().create(&objects::csi_driver(rig::PROVISIONER)).succeeds();
    let example = &storage_gate::rules::find("chart-kind-not-served").unwrap().example;
    let run =
        |input: &str| Checked::of(cluster.command(binary()), &["--cluster", "--chart", &super::user::shop()], input);

    run(&example.bad()).finds("chart-kind-not-served", "spec.values.backup", "\"Backup\" of \"backup.example.com/v1\"");
    run(&example.good()).is_clean();
    let crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: backups.backup.example.com}}";
    run(&format!("{}---\n{crd}", example.bad())).is_clean();
    let monitored = example.bad().replace("backup", "monitoring");
    run(&monitored).finds("chart-render", "spec.values", "install the Prometheus operator");
}
