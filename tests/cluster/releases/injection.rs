//! `storage-gate.dev/inject-class`.

use serde_json::{Value, json};

use super::{install_flux, release};
use rig::objects::{self, With};
use rig::{Cluster, Kubernetes};

fn asking(name: &str, paths: &str, spec: Value) -> Value {
    release(name, spec).with(json!({"metadata": {"annotations": {"storage-gate.dev/inject-class": paths}}}))
}

#[test]
fn flux_sees_no_drift_even_after_the_default_changes() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let gate = cluster.gate().start();
    install_flux(&cluster, &gate);
    let flux = cluster.api().as_manager("kustomize-controller");
    flux.create(&objects::default_class("first")).succeeds();

    let paths = "global.storageClass, persistence.storageClass";
    let wanted = asking("app", paths, json!({"values": {"persistence": {"size": "1Gi"}}}));
    let stored = flux.apply(&wanted).succeeds_quietly();
    let values = json!({"global": {"storageClass": "first"}, "persistence": {"size": "1Gi", "storageClass": "first"}});
    assert_eq!(stored["spec"]["values"], values);

    let assert_no_drift = || {
        for api in [flux.dry_run(), flux.clone(), flux.dry_run(), flux.clone()] {
            let again = api.apply(&wanted).succeeds_quietly();
            assert_eq!((&again["spec"], &again["metadata"]["generation"]), (&stored["spec"], &json!(1)));
        }
    };
    assert_no_drift();
    flux.patch(&objects::class("first"), &json!({"metadata": {"annotations": null}})).succeeds();
    flux.create(&objects::default_class("second")).succeeds();
    assert_no_drift();

    // A whole new object, as `kubectl replace` sends, has the old value carried over too.
    let version = flux.read(&wanted).succeeds()["metadata"]["resourceVersion"].take();
    let replaced = flux.replace(&wanted.with(json!({"metadata": {"resourceVersion": version}}))).succeeds();
    assert_eq!(replaced["spec"]["values"], values);
    let fresh = flux.apply(&asking("fresh", paths, json!({}))).succeeds_quietly();
    assert_eq!(
        fresh["spec"]["values"],
        json!({"global": {"storageClass": "second"}, "persistence": {"storageClass": "second"}})
    );
}

#[test]
fn injection_into_a_flux_release_never_overrides_the_user() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let gate = cluster.gate().start();
    install_flux(&cluster, &gate);
    let flux = cluster.api().as_manager("kustomize-controller").dry_run();
    let path = "persistence.storageClass";
    flux.apply(&asking("app", path, json!({}))).warns_with(&["[class-not-injected]", "no default StorageClass"]);
    cluster.api().create(&objects::default_class("standard")).succeeds();
    gate.wait_until_default_exists(true);

    for (spec, reason) in [
        (json!({"valuesFrom": [{"kind": "ConfigMap", "name": "settings"}]}), "valuesFrom"),
        (json!({"kubeConfig": {"secretRef": {"name": "edge"}}}), "kubeConfig"),
        (json!({"values": {"persistence": true}}), "not a map"),
    ] {
        let stored = flux.apply(&asking("app", path, spec.clone())).warns_with(&["[class-not-injected]", reason]);
        assert_eq!(stored["spec"]["values"], spec["values"]);
    }
    let own = json!({"values": {"persistence": {"storageClass": ""}}});
    assert_eq!(flux.apply(&asking("app", path, own.clone())).succeeds_quietly()["spec"]["values"], own["values"]);

    let odd = flux.apply(&asking("app", "a/b.c~d,a/b.e,a/b.e,a/b.e.f", json!({}))).succeeds();
    assert_eq!(odd["spec"]["values"], json!({"a/b": {"c~d": "standard", "e": "standard"}}));
}
