//! Mistakes that were admitted while the webhook was down appear as Events, gauges and reports until they are fixed.

use serde_json::{Value, json};

use super::{REPORT_APIS, events, problems, reports, sorted, text, written};
use rig::objects::{self, With};
use rig::{Cluster, Driver, Kubernetes, NAME, PROVISIONER, Run, binary, eventually_some, repository};

#[test]
fn a_broken_class_and_a_stranded_claim_come_and_go() {
    // From 1.26 a PVC gets a default class that is created later, so no PVC is stranded.
    let cluster = Cluster::builder(Kubernetes::V1_24).nodes([Driver::new(PROVISIONER)]).start();
    let api = cluster.api();
    api.create(&objects::csi_driver("ebs.csi.aws.com")).succeeds();
    let _down = cluster.gate().install();
    let audit = cluster.audit(&[]);
    audit.wait_for_pass("succeeded");
    assert_eq!((events(&cluster), problems(&audit)), (vec![], vec![]));

    cluster.create_namespace("shop");
    let ignored = json!({"metadata": {"annotations": {"storage-gate.dev/ignore": "stranded-claim"}}});
    api.create(&objects::claim("shop", "uploads")).succeeds();
    api.create(&objects::claim("shop", "excused").with(ignored)).succeeds();
    api.create(&objects::default_class("standard")).succeeds();
    cluster.kubectl(&["apply", "-f", &repository("tests/fixtures/one-indent/class-indented.yaml")]).succeeds();
    api.create(&objects::claim_of_class("shop", "data", "gp2-retain")).succeeds();
    let recreated = json!({"spec": {"strategy": {"type": "Recreate"}}});
    api.create(&objects::deployment_mounting("shop", "db", "data").with(recreated)).succeeds();
    let pod = eventually_some("the scheduler has refused the pod", || {
        api.list("/api/v1/namespaces/shop/pods").pop().filter(|pod| pod["status"]["conditions"].is_array())
    });
    let pod = text(&pod, "/metadata/name");
    audit.wait_for_pass("succeeded");

    let on_pod = format!("Blocked {pod}");
    assert_eq!(
        events(&cluster),
        ["Blocked data", "Blocked db", &on_pod, "ProblemFound gp2-retain", "ProblemFound uploads"]
    );
    let describe = |kind, name| cluster.kubectl(&["describe", kind, name, "-n", "shop"]);
    let cause = "reclaimPolicy is a top-level field";
    describe("storageclass", "gp2-retain").succeeds_with(&[
        "[misplaced-field]",
        cause,
        "Fix: Move",
        "\nreclaimPolicy: Retain",
    ]);
    for (kind, name) in [("pvc", "data"), ("deployment", "db"), ("pod", pod)] {
        describe(kind, name).succeeds_with(&[
            "[misplaced-field] Blocked by StorageClass \"gp2-retain\"",
            cause,
            "Fix: ",
        ]);
    }
    describe("pvc", "uploads").succeeds_with(&["[stranded-claim]", "stays Pending forever", "create the PVC again"]);
    assert_eq!(
        problems(&audit),
        [
            // A warning has no Event.
            r#"{rule="driver-not-registered",severity="warn",namespace="shop"} 1"#,
            r#"{rule="misplaced-field",severity="deny",namespace=""} 1"#,
            r#"{rule="stranded-claim",severity="deny",namespace="shop"} 1"#,
        ]
    );
    assert_eq!(audit.metrics().sum("storage_gate_blocked_objects", &[("namespace", "shop")]), 3.0);

    cluster.install_report_crds();
    let anothers =
        json!({"apiVersion": REPORT_APIS[0][0], "kind": "Report", "metadata": {"namespace": "default", "name": NAME}});
    api.create(&anothers).succeeds();
    audit.wait_for_pass("succeeded");
    api.delete(&anothers).succeeds();
    assert_results(
        &cluster,
        &[
            " fail misplaced-field gp2-retain",
            "shop fail misplaced-field data",
            "shop fail misplaced-field db",
            &format!("shop fail misplaced-field {pod}"),
            "shop fail stranded-claim uploads",
            "shop warn driver-not-registered data",
        ],
    );

    // Neither a pass nor a new process repeats anything.
    let before = written(&cluster);
    assert_eq!(audit.log().matches("\"found\"").count() - audit.log().matches("\"cleared\"").count(), 3);
    drop(audit);
    let audit = cluster.audit(&[]);
    audit.wait_for_pass("succeeded");
    assert_eq!(written(&cluster), before);

    run_fix(&cluster, "gp2-retain");
    // No stand-in serves this driver.
    api.create(&objects::volume("disk").with(json!({"spec": {"storageClassName": "gp2-retain"}}))).succeeds();
    cluster.wait_until_bound("shop", "data");
    audit.wait_for_pass("succeeded");
    assert_eq!(events(&cluster), ["ProblemFound uploads"]);
    assert_results(&cluster, &["shop fail stranded-claim uploads"]);

    run_fix(&cluster, "uploads");
    audit.wait_for_pass("succeeded");
    assert_eq!((written(&cluster), problems(&audit)), (vec![], vec![]));
}

/// `NAMESPACE RESULT RULE NAME` for each result, in both APIs.
#[track_caller]
fn assert_results(cluster: &Cluster, expected: &[&str]) {
    for api in REPORT_APIS {
        let mut lines = Vec::new();
        for report in reports(cluster, api) {
            let (namespace, results) =
                (report["metadata"]["namespace"].as_str(), report["results"].as_array().unwrap());
            for outcome in ["fail", "warn"] {
                assert_eq!(report["summary"][outcome], results.iter().filter(|it| it["result"] == outcome).count());
            }
            for result in results {
                // A schema drops the fields that it does not have.
                assert_eq!(result.as_object().unwrap().len(), 9, "{result:#}");
                assert_eq!(text(result, "/properties/resultID").len(), 16);
                let object = &result["resources"][0];
                let stored = json!({"apiVersion": object["apiVersion"], "kind": object["kind"], "metadata": object});
                assert_eq!(cluster.api().read(&stored).succeeds()["metadata"]["uid"], object["uid"]);
                let said = ["/result", "/policy", "/resources/0/name"].map(|pointer| text(result, pointer));
                lines.push(format!("{} {}", namespace.unwrap_or_default(), said.join(" ")));
            }
        }
        assert_eq!(sorted(lines), expected, "{}", api[0]);
    }
}

/// Runs the commands that `doctor` has for this object.
fn run_fix(cluster: &Cluster, name: &str) {
    let output = cluster.command(binary()).args(["doctor", "--format=json"]).run();
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    let finding = report["findings"].as_array().unwrap().iter().find(|finding| finding["name"] == name).unwrap();
    for command in finding["commands"].as_array().unwrap() {
        let arguments = command.as_str().unwrap().strip_prefix("storage-gate ").unwrap().split(' ');
        cluster.command(binary()).args(arguments).arg("--yes").run().succeeds();
    }
}
