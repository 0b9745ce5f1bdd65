//! The chart as a dependency of a platform's own chart.

use serde_json::json;

use super::find;
use rig::{CHART, Helm, Run, Scratch, objects, tools};

#[test]
fn a_parent_switches_it_with_a_condition() {
    let scratch = Scratch::default();
    let dependency = json!({"name": "storage-gate", "version": "*", "condition": "storage-gate.enabled"});
    let parent = json!({"apiVersion": "v2", "name": "platform", "version": "1.0.0", "dependencies": [dependency]});
    scratch.write("platform/Chart.yaml", parent.to_string());
    scratch.write("platform/values.yaml", "global: {region: north}\nstorage-gate: {enabled: true, replicas: 3}");
    scratch.write("platform/charts/.keep", "");
    scratch.command("cp").args(["-R", CHART, &scratch.path("platform/charts/storage-gate")]).run().succeeds();

    for helm in [Helm::V3_9, Helm::V3_19, Helm::V4] {
        let template = |setting: &str| {
            let mut command = scratch.command(tools::helm(helm));
            command.args(["template", &scratch.path("platform"), "--kube-version=1.29.0", "--set", setting]).run()
        };
        let objects = objects::from_yaml(&template("storage-gate.alerts.enabled=true").succeeds().stdout);
        assert_eq!(find(&objects, "Deployment")["spec"]["replicas"], 3);
        assert!(find(&objects, "PrometheusRule").to_string().contains("StorageGateDown"));
        assert_eq!(template("storage-gate.enabled=false").succeeds().stdout.trim(), "");
        template("storage-gate.replica=1").fails_with(&["replica"]);
    }
}
