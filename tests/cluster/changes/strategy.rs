//! The fix of `rollout-deadlock`, made on an existing Deployment with each tool, and an autoscaler that undoes it.

use serde_json::{Value, json};

use rig::objects::{self, With};
use rig::{Cluster, Helm, Output, Run, assert_contains, binary};

const ADVICE: &str = "{maxSurge: 0, maxUnavailable: 1}";

pub fn advice_works_with_each_tool(cluster: &Cluster) {
    let scratch = cluster.scratch();
    let helm = |helm: Helm, namespace: &str, deployment: &Value| {
        scratch.write(&format!("{namespace}/Chart.yaml"), "{apiVersion: v2, name: web, version: 1.0.0}");
        scratch.write(&format!("{namespace}/templates/web.yaml"), serde_saphyr::to_string(deployment).unwrap());
        cluster.helm_version(helm, &["upgrade", "--install", "web", &scratch.path(namespace), "-n", namespace])
    };
    let server_side = |namespace: &str, deployment: &Value| {
        cluster.kubectl(&[
            "apply",
            "--server-side",
            "-f",
            &scratch.write(&format!("{namespace}.json"), deployment.to_string()),
        ])
    };
    advice_works(cluster, "strategy-helm-3", false, |namespace, deployment| helm(Helm::V3_19, namespace, deployment));
    advice_works(cluster, "strategy-helm-4", true, |namespace, deployment| helm(Helm::V4, namespace, deployment));
    advice_works(cluster, "strategy-client", false, |_, deployment| cluster.apply(deployment));
    advice_works(cluster, "strategy-server", true, server_side);
    an_autoscaler_is_counted(cluster, "strategy-server");
}

fn an_autoscaler_is_counted(cluster: &Cluster, namespace: &str) {
    cluster.kubectl(&["autoscale", "deployment/web", "--min=2", "--max=3", "-n", namespace]).succeeds();
    let words = ["[volume-not-shareable]", "2 replicas share", "HorizontalPodAutoscaler"];
    let deployment = objects::deployment_mounting(namespace, "web", "data").to_string();
    cluster.command(binary()).args(["check", "--cluster", "-"]).run_with_input(&deployment).succeeds_with(&words);
    assert_contains(&cluster.command(binary()).args(["doctor", "-n", namespace]).run().stdout, &words);
}

fn advice_works(cluster: &Cluster, namespace: &str, is_server_side: bool, apply: impl Fn(&str, &Value) -> Output) {
    cluster.create_namespace(namespace);
    cluster.api().create(&objects::class(namespace)).succeeds();
    let claim = objects::claim_of_class(namespace, "data", namespace);
    cluster.api().create(&claim.with(json!({"spec": {"accessModes": ["ReadWriteOncePod"]}}))).succeeds();
    let deployment = objects::deployment_mounting(namespace, "web", "data");
    let with = |strategy: Value| deployment.clone().with(json!({"spec": {"strategy": strategy}}));

    apply(namespace, &deployment).succeeds_with(&["[rollout-deadlock]", ADVICE]);
    if is_server_side {
        apply(namespace, &with(json!({"type": "Recreate"}))).fails_with(&["spec.strategy.rollingUpdate: Forbidden"]);
    }
    let advised: Value = serde_saphyr::from_str(ADVICE).unwrap();
    let fixed = apply(namespace, &with(json!({"rollingUpdate": advised}))).succeeds();
    assert!(!fixed.text().contains("[rollout-deadlock]"), "{}", fixed.text());
    assert_eq!(cluster.api().read(&deployment).succeeds()["spec"]["strategy"]["rollingUpdate"], advised);
}
