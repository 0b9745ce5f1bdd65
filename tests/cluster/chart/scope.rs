//! What an outage of storage-gate can block. With `failurePolicy: Fail` and no server, a request
//! fails exactly when the API server would have called us.
//! 1.24 has no matchConditions, 1.29 has them in beta with an older CEL, and 1.34 has them stable.

use serde_json::{Value, json};

use rig::objects::{self, With};
use rig::{Cluster, Kubernetes, NAME, eventually};

#[test]
fn on_1_24_with_flux() {
    outage(Kubernetes::V1_24);
}

#[test]
fn on_1_29_with_flux() {
    outage(Kubernetes::V1_29);
}

#[test]
fn on_1_34_with_flux() {
    outage(Kubernetes::V1_34);
}

fn outage(kubernetes: Kubernetes) {
    let cluster = Cluster::start(kubernetes);
    let api = cluster.api();
    cluster.install_flux_crds();
    cluster.create_namespace("velero");
    let (class, claim) = (objects::class("old"), objects::claim("default", "old"));
    let own_release = objects::helm_release("default", NAME);
    for object in [&class, &claim, &own_release] {
        api.create(object).succeeds();
    }

    let _port = cluster.gate().values(json!({"failurePolicy": "Fail", "excludedNamespaces": ["velero"]})).install();
    let is_blocked_by = |object: &Value, webhook: &str| {
        api.dry_run()
            .create(object)
            .message()
            .contains(&format!("failed calling webhook \"{webhook}.storage-gate.dev\""))
    };
    let classless = objects::claim("default", "new");
    eventually("both configurations are loaded", || {
        is_blocked_by(&classless, "default-class") && is_blocked_by(&objects::class("new"), "classes")
    });

    let claim_volume = json!({"name": "data", "persistentVolumeClaim": {"claimName": "old"}});
    let ephemeral = json!({"name": "data", "ephemeral": {"volumeClaimTemplate": {"spec": claim["spec"]}}});
    let with_claims =
        [workloads(Some(claim_volume)), workloads(Some(ephemeral)), vec![objects::stateful_set("default", "db")]];
    for workload in with_claims.concat() {
        assert!(is_blocked_by(&workload, "workloads"), "{workload}");
    }
    for workload in [workloads(None), workloads(Some(json!({"name": "tmp", "emptyDir": {}})))].concat() {
        if kubernetes == Kubernetes::V1_24 {
            assert!(is_blocked_by(&workload, "workloads"), "{workload}");
        } else {
            api.dry_run().create(&workload).succeeds();
        }
    }

    for namespace in ["kube-system", NAME, "velero"] {
        api.create(&objects::claim(namespace, "new")).succeeds();
        api.create(&objects::deployment_mounting(namespace, "app", "new")).succeeds();
    }
    let note = json!({"metadata": {"annotations": {"note": "repair"}}});
    api.patch(&own_release, &note).succeeds();
    api.patch(&claim, &note).succeeds();
    // These updates go to replacements.storage-gate.dev, which always fails open.
    api.patch(&claim, &json!({"spec": {"volumeName": "disk"}})).succeeds();
    let other_mode = json!({"spec": {"accessModes": ["ReadWriteMany"]}});
    api.patch(&claim, &other_mode).fails_with(422, &["immutable"]);
    api.delete(&claim).succeeds();
    api.delete(&class).succeeds();

    // The emergency command.
    cluster.kubectl(&["delete", "mutatingwebhookconfiguration,validatingwebhookconfiguration", NAME]).succeeds();
    eventually("claims get through", || api.create(&classless).success());
}

/// One workload of each kind, with at most this volume.
fn workloads(volume: Option<Value>) -> Vec<Value> {
    let volumes = json!({"spec": {"template": {"spec": {"volumes": volume.map(|volume| [volume])}}}});
    let deployment = objects::deployment("default", "app").with(volumes);
    let of_kind = |kind| deployment.clone().with(json!({"kind": kind}));
    let job = of_kind("Job").with(json!({
        "apiVersion": "batch/v1",
        "spec": {"selector": null, "template": {"spec": {"restartPolicy": "Never"}}},
    }));
    let cron_job = job.clone().with(json!({
        "kind": "CronJob",
        "spec": {"template": null, "schedule": "@daily", "jobTemplate": {"spec": job["spec"]}},
    }));
    vec![of_kind("Deployment"), of_kind("StatefulSet"), of_kind("DaemonSet"), job, cron_job]
}
