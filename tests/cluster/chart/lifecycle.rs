//! Install, upgrade, rollback and uninstall. Each version validates the objects by its own schemas, and each Helm applies
//! them in its own way.

use serde_json::json;

use super::{installed, manifests};
use rig::{CHART, Cluster, Helm, Kubernetes, NAME, Run, repository};

#[test]
fn on_1_24() {
    on(Kubernetes::V1_24, &[Helm::V3_9]);
}

#[test]
fn on_1_29() {
    on(Kubernetes::V1_29, &[Helm::V3_19]);
}

#[test]
fn on_1_34() {
    on(Kubernetes::V1_34, &[Helm::V3_19, Helm::V4]);
}

fn on(kubernetes: Kubernetes, helms: &[Helm]) {
    let cluster = Cluster::start(kubernetes);
    for &helm in helms {
        with_helm(&cluster, helm);
    }
    manifests::apply_and_delete(&cluster);
}

/// Installs into a namespace with another name, which also shows that no namespace is hard-coded.
fn with_helm(cluster: &Cluster, version: Helm) {
    let helm = |args: &[&str]| cluster.helm_version(version, &[args, &["-n", "platform"]].concat()).succeeds();
    let settings = || {
        let paths = "-o=jsonpath={..args} {..failurePolicy}";
        cluster
            .kubectl(&["get", "deployment,validatingwebhookconfiguration", "-n", "platform", paths])
            .succeeds()
            .stdout
    };

    helm(&["install", "gate", CHART, "--create-namespace"]).succeeds_with(&["kube-system, platform"]);
    let (objects, first) = (installed(cluster), settings());
    assert!(first.contains("--namespace=platform") && !first.contains("Fail"), "{first}");

    helm(&["upgrade", "gate", CHART, "--set=failurePolicy=Fail,config.mode=warn,networkPolicy.enabled=true"]);
    let second = settings();
    assert!(second.contains("--config=") && second.contains("Fail"), "{second}");
    assert_eq!(installed(cluster).len(), objects.len() + 3);

    helm(&["rollback", "gate"]);
    assert_eq!((installed(cluster), settings()), (objects, first));

    helm(&["uninstall", "gate"]);
    assert_eq!(installed(cluster), [""; 0]);
}

/// The server writes into three of the chart's objects. Helm must not undo these writes or report a conflict.
/// Helm 3 patches them and Helm 4 applies them, and the versions track their owners differently.
#[test]
fn helm_leaves_a_running_gate_its_ca() {
    for kubernetes in [Kubernetes::V1_24, Kubernetes::V1_29, Kubernetes::V1_34] {
        let cluster = Cluster::start(kubernetes);
        let mut gate = cluster.gate().start();
        let ca = gate.ca_bundle();
        let upgrade = ["upgrade", NAME, CHART, "--reuse-values", "--set=failurePolicy=Fail"];
        for step in [&upgrade[..], &["rollback", NAME]] {
            cluster.helm(&[step, &["-n", NAME]].concat()).succeeds();
            assert_eq!(gate.ca_bundle(), ca);
            gate.wait_until_called();
        }
        cluster.helm(&["uninstall", NAME, "-n", NAME]).succeeds();
        assert_eq!(installed(&cluster), [""; 0]);
    }
}

#[test]
fn make_deploy_installs_the_image_that_it_is_given() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let pinned = format!("images.example:5000/gate@sha256:{}", "0".repeat(64));
    let images = [
        ("images.example:5000/team/gate:1.10", "images.example:5000/team/gate:1.10"),
        ("images.example:5000/gate", "images.example:5000/gate:latest"),
        (&pinned, &pinned),
    ];
    for (given, expected) in images {
        cluster.command("make").args(["-C", &repository(""), "deploy", &format!("IMAGE={given}")]).run().succeeds();
        let deployment = cluster.api().get("/apis/apps/v1/namespaces/storage-gate/deployments/storage-gate").succeeds();
        assert_eq!(deployment["spec"]["template"]["spec"]["containers"][0]["image"], json!(expected));
    }
}
