//! Denials, warnings and repairs.

use serde_json::{Value, json};

use super::{install_flux, release};
use rig::objects::With;
use rig::{Cluster, Kubernetes, assert_contains, eventually};

#[test]
fn flux_crds_may_come_after_the_gate() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let gate = cluster.gate().start();
    assert!(!gate.metrics().text.contains("helmreleases"), "a cluster without Flux has a watch that is down");
    install_flux(&cluster, &gate);
    let flux = cluster.api().as_manager("kustomize-controller");

    flux.apply(&release("fine", json!({}))).succeeds_quietly();
    for (spec, parts) in [
        (json!({"dependsOn": [{"name": "app"}]}), ["[impossible-dependency]", "lists itself"]),
        (
            json!({"dependsOn": [{"name": "default/fine"}]}),
            ["[impossible-dependency]", "{namespace: default, name: fine}"],
        ),
        (json!({"values": "replicas: 3"}), ["[values-not-a-map]", "values is text"]),
        (json!({"releaseName": "My_App"}), ["[invalid-release-name]", "\"My_App\""]),
    ] {
        flux.apply(&release("app", spec)).fails_with(403, &parts);
    }
    for (spec, parts) in [
        (json!({"chart": {"spec": {"sourceRef": {"name": "chrats"}}}}), ["[missing-source]", "Did you mean"]),
        (
            json!({"chart": {"spec": {"sourceRef": {"namespace": "kube-public"}}}}),
            ["[missing-source]", "in the namespace"],
        ),
        (json!({"targetNamespace": "shop"}), ["[missing-namespace]", "kubectl create namespace shop"]),
        (json!({"releaseName": "fine"}), ["[duplicate-release]", "default/fine"]),
        (json!({"values": {"serviceMonitor": {"enabled": true}}}), ["[missing-crd]", "ServiceMonitor"]),
        (
            json!({"values": {"persistence": {"enabled": true}}}),
            ["[values-no-default-class]", "no default StorageClass"],
        ),
    ] {
        flux.dry_run().apply(&release("app", spec)).warns_with(&parts);
    }

    // Three releases in a ring. Under Flux nobody sees a warning, so it has to be an Event too.
    let waiting = |name, on| release(name, json!({"dependsOn": [{"name": on}]}));
    flux.apply(&waiting("one", "two")).warns_with(&["[missing-dependency]", "default/two"]);
    flux.apply(&waiting("two", "three")).succeeds();
    eventually("the gate knows both", || {
        flux.dry_run().apply(&waiting("three", "one")).warnings.concat().contains("cycle")
    });
    flux.apply(&waiting("three", "one")).warns_with(&["[dependency-cycle]"]);
    let ring = r#""default/three" -> "default/one" -> "default/two" -> "default/three""#;
    assert_contains(&cluster.wait_for_event("three", "AdmittedWithWarning"), &["[dependency-cycle]", ring]);

    kustomizations_get_only_warnings(&cluster);
}

fn kustomizations_get_only_warnings(cluster: &Cluster) {
    let kustomization = |name: &str, spec: Value| {
        json!({
            "apiVersion": "kustomize.toolkit.fluxcd.io/v1",
            "kind": "Kustomization",
            "metadata": {"namespace": "default", "name": name, "labels": {"kustomize.toolkit.fluxcd.io/name": "root"}},
            "spec": {"interval": "1h", "prune": true, "sourceRef": {"kind": "GitRepository", "name": "fleet"}},
        })
        .with(json!({"spec": spec}))
    };
    let flux = cluster.api().as_manager("kustomize-controller");
    // Its source, its dependency and its namespace may all be created later.
    let first = kustomization("apps", json!({"dependsOn": [{"name": "storage"}], "targetNamespace": "shop"}));
    flux.apply(&first).succeeds_quietly();
    let closing = kustomization("storage", json!({"dependsOn": [{"name": "apps"}]}));
    eventually("the gate knows it", || flux.dry_run().apply(&closing).warnings.concat().contains("[dependency-cycle]"));
    for (spec, parts) in [
        (json!({"dependsOn": [{"name": "web"}]}), ["[impossible-dependency]", "lists itself"]),
        (json!({"dependsOn": [{"name": "aps"}]}), ["[missing-dependency]", "Did you mean"]),
        (json!({"targetNamespace": "defualt"}), ["[missing-namespace]", "Did you mean"]),
    ] {
        flux.dry_run().apply(&kustomization("web", spec)).warns_with(&parts);
    }
    let by_hand = kustomization("web", json!({})).with(json!({"metadata": {"labels": null}}));
    cluster.api().create(&by_hand).warns_with(&["[missing-source]", "default/fleet"]);
}

#[test]
fn a_broken_flux_release_can_be_edited_and_deleted() {
    let cluster = Cluster::start(Kubernetes::V1_29);
    cluster.install_flux_crds();
    let controller = cluster.api().as_manager("helm-controller");
    let broken = release("app", json!({"dependsOn": [{"name": "app"}], "values": "text"}));
    controller.create(&broken).succeeds();
    let _gate = cluster.gate().start();

    controller.patch(&broken, &json!({"metadata": {"finalizers": ["finalizers.fluxcd.io"]}})).succeeds();
    controller.patch(&broken, &json!({"spec": {"suspend": true, "values": {"a": 1}}})).succeeds_quietly();
    let worse = controller.patch(&broken, &json!({"spec": {"releaseName": "My_App"}}));
    worse.fails_with(403, &["[invalid-release-name]", "My_App"]);
    assert!(!worse.message().contains("[impossible-dependency]"));

    controller.delete(&broken).succeeds();
    controller.patch(&broken, &json!({"metadata": {"finalizers": null}})).succeeds_quietly();
    assert_eq!(controller.read(&broken).status, 404);
}

#[test]
fn the_older_api_versions_are_checked_too() {
    let cluster = Cluster::start(Kubernetes::V1_24);
    cluster.install_crds(&rig::repository("tests/fixtures/crds/flux.yaml"));
    let _gate = cluster.gate().start();
    for version in ["v2beta1", "v2beta2", "v2"] {
        let old = json!({"apiVersion": format!("helm.toolkit.fluxcd.io/{version}")});
        let looping = release("app", json!({"dependsOn": [{"name": "app"}]})).with(old);
        cluster.apply(looping).fails_with(&["[impossible-dependency]", "lists itself"]);
    }
}
