//! What the user's own tool does after `grow`.

use serde_json::{Value, json};

use super::app::{App, POLICIES, REPLICAS};
use rig::objects::With;
use rig::{Cluster, Helm, Output};

#[derive(Clone, Copy, Debug)]
pub enum Tool {
    Helm(Helm),
    ClientSide,
    ServerSide,
}

const CLAIMS: [&str; 1] = ["persistentvolumeclaims"];
const REFUSED: &str = "[statefulset-change-refused]";
/// The API server refuses its name, which fails the upgrade after the StatefulSet was applied.
const BAD_HOOK: &str =
    "{apiVersion: v1, kind: ConfigMap, metadata: {name: Bad_Name, annotations: {helm.sh/hook: post-upgrade}}}";

fn deploy(app: &App<'_>, tool: Tool, manifest: &Value, flags: &[&str]) -> Output {
    let (cluster, namespace) = (app.cluster, &app.namespace);
    let file = cluster.scratch().write(&format!("{namespace}/templates/db.yaml"), manifest.to_string());
    let chart = cluster.scratch().path(namespace);
    cluster.scratch().write(&format!("{namespace}/Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0}");
    let kubectl = |how: &str| cluster.kubectl(&[&["apply", "--validate=false", how, "-f", &file], flags].concat());
    match tool {
        Tool::Helm(helm) => {
            let upgrade = ["upgrade", "--install", "shop", &chart, "-n", namespace, "--disable-openapi-validation"];
            cluster.helm_version(helm, &[&upgrade, flags].concat())
        }
        Tool::ClientSide => kubectl("--openapi-patch=false"),
        Tool::ServerSide => kubectl("--server-side"),
    }
}

pub fn keep_pods_and_claims(cluster: &Cluster, tool: Tool) {
    let cases = POLICIES.into_iter().flat_map(|policy| [(policy, Some(REPLICAS)), (policy, None)]);
    for (number, (policy, replicas)) in cases.enumerate() {
        let name: String = format!("{tool:?}").to_lowercase().matches(char::is_alphanumeric).collect();
        let app = App::new(cluster, &format!("{name}-{number}"), policy);
        let manifest = |size: &str, round: &str| {
            app.manifest(size).with(json!({"metadata": {"labels": {"round": round}}, "spec": {"replicas": replicas}}))
        };
        deploy(&app, tool, &manifest("1Gi", "first"), &[]).succeeds();
        app.scale(REPLICAS);
        app.settle();
        let before = app.pods_and_claims();
        let is_unharmed = |round: &str| {
            app.settle();
            assert_eq!(app.pods_and_claims(), before, "{}, after {round}", app.namespace);
            assert_eq!(app.set()["metadata"]["labels"]["round"], round);
        };
        let upgrade = |size: &str| {
            deploy(&app, tool, &manifest(size, size), &[]).succeeds();
            is_unharmed(size);
        };
        let fail_upgrade = |size: &str| {
            if let Tool::Helm(_) = tool {
                let hook = cluster.scratch().write(&format!("{}/templates/hook.yaml", app.namespace), BAD_HOOK);
                deploy(&app, tool, &manifest(size, "failed"), &["--cleanup-on-fail"]).fails_with(&["post-upgrade"]);
                std::fs::remove_file(hook).unwrap();
                is_unharmed("failed");
            }
        };
        let force_old_size = || {
            let claims = app.uids(&CLAIMS);
            deploy(&app, Tool::ClientSide, &manifest("1Gi", "forced"), &["--force"]).succeeds();
            app.settle();
            assert_eq!((app.uids(&CLAIMS), &*app.template_size()), (claims, "1Gi"), "{}", app.namespace);
        };

        let grown = app.grow(&["statefulset/db", "2Gi", "--yes"]);
        assert_eq!(app.claim_sizes(), ["2Gi"; REPLICAS]);
        if policy[0] == "Delete" {
            grown.succeeds_with(&["whenDeleted: Delete", "Keep 1Gi", "--recreate"]);
            let file =
                cluster.scratch().write(&format!("{}.json", app.namespace), manifest("1Gi", "first").to_string());
            cluster.kubectl(&["apply", "--force", "--validate=false", "--openapi-patch=false", "-f", &file]).succeeds();
            is_unharmed("first");
            upgrade("1Gi");
            app.grow(&["sts/db", "2Gi", "--yes", "--recreate"])
                .succeeds_with(&["deletes the StatefulSet with all its PVCs"]);
        } else {
            let rolls_back = grown.succeeds_with(&["Set the size to 2Gi"]).stdout.contains("can no longer roll back");
            assert_eq!(rolls_back, matches!(tool, Tool::Helm(_)));
        }
        assert_eq!(app.template_size(), "2Gi");
        app.assert_policies_are_back();
        // In half of the cases, the failed upgrade is the first that meets the new StatefulSet.
        if replicas.is_some() {
            upgrade("2Gi");
            fail_upgrade("2Gi");
        } else {
            fail_upgrade("2Gi");
            upgrade("2Gi");
        }
        match (tool, policy[0]) {
            (_, "Retain") => force_old_size(),
            (Tool::Helm(helm), _) => {
                let force = helm.force();
                let rollback = ["rollback", "shop", "1", "-n", &app.namespace, "--cleanup-on-fail"];
                cluster.helm_version(helm, &rollback).fails_with(&[REFUSED]);
                cluster.helm_version(helm, &[&rollback, force].concat()).fails_with(&[REFUSED]);
                deploy(&app, tool, &manifest("1Gi", "forced"), force).fails_with(&[REFUSED]);
                upgrade("2Gi");
            }
            _ => {}
        }
    }
}
