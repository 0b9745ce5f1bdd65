use serde_json::json;

use super::{
    blocked, commands, doctor, fail_provisioning, fix_by_hand, harmlessly, install, pods, run, run_fix, shell,
    wait_for_claim,
};
use rig::objects::{self, With};
use rig::{Cluster, Kubernetes, eventually, repository};

const TIME: &str = "2025-01-01T00:00:00Z";

#[test]
fn bootstrap_race_claims_are_stranded_until_made_anew() {
    let cluster = Cluster::builder(Kubernetes::V1_24).controllers().start();
    install(&cluster, "blog", "blog", &[]).succeeds();
    wait_for_claim(&cluster, "default", "data-blog-db-0");
    cluster.api().create(&objects::class("kublr-system")).succeeds();
    let report = doctor(&cluster, &[]);
    report.has_exactly(&["no-default-class blog-uploads", "no-default-class data-blog-db-0"], &[]);
    let steps = commands(report.error("blog-uploads", &["forever"]));
    assert_eq!(steps[1], "storage-gate doctor pvc/blog-uploads --fix -n default");

    // While there is no default, storage-gate would deny the new PVC.
    let gate = cluster.gate().start();
    harmlessly(&cluster, steps[1]).fails_with(&["[no-default-class]", "nothing was changed"]);
    shell(&cluster, steps[0]).succeeds();
    let report = doctor(&cluster, &[]);
    report.has_exactly(&["stranded-claim blog-uploads", "stranded-claim data-blog-db-0"], &[]);
    let uploads = report.error("blog-uploads", &["Before Kubernetes 1.26"]);
    assert_eq!(blocked(uploads), ["blog"]);
    run(&cluster, &[])
        .fails_with(&["Helm release \"default/blog\": reports deployed", "1 problem, affecting 3 objects"]);

    gate.wait_until_default_exists(true);
    for name in ["blog-uploads", "data-blog-db-0"] {
        run_fix(&cluster, report.error(name, &[]));
        cluster.wait_until_bound("default", name);
    }
    run(&cluster, &[]).succeeds_with(&["Nothing is stuck.", "reaches storage-gate"]);

    // By now the PVC contains data, and the same command must leave it alone.
    let before = cluster.wait_until_bound("default", "blog-uploads");
    shell(&cluster, commands(uploads)[0]).succeeds_with(&["nothing that --fix can repair"]);
    assert_eq!(cluster.wait_until_bound("default", "blog-uploads")["metadata"], before["metadata"]);
    cluster.helm(&["upgrade", "blog", &repository("tests/fixtures/charts/blog")]).succeeds();
}

#[test]
fn one_indent_is_traced_to_the_class_and_then_to_the_volume_mode() {
    let cluster = Cluster::builder(Kubernetes::V1_34).controllers().start();
    cluster.api().create(&objects::csi_driver("ebs.csi.aws.com")).succeeds();
    for file in ["class-indented.yaml", "mongodb.yaml"] {
        cluster.kubectl(&["apply", "-f", &repository(&format!("tests/fixtures/one-indent/{file}"))]).succeeds();
    }
    let report = doctor(&cluster, &[]);
    report.has_exactly(&["misplaced-field gp2-retain", "volume-mode-mismatch mongodb"], &["rollout-deadlock mongodb"]);
    let class = report.error("gp2-retain", &["reclaimPolicy is a top-level field"]);
    assert_eq!(blocked(class), ["mongodb-data"]);

    run_fix(&cluster, class);
    let fixed = cluster.api().read(&objects::class("gp2-retain")).succeeds();
    assert_eq!(
        (&fixed["reclaimPolicy"], &fixed["parameters"]),
        (&json!("Retain"), &json!({"type": "gp2", "fsType": "ext4"}))
    );

    let disk =
        json!({"spec": {"storageClassName": "gp2-retain", "volumeMode": "Block", "capacity": {"storage": "5Gi"}}});
    cluster.api().create(&objects::volume("disk").with(disk)).succeeds();
    cluster.wait_until_bound("default", "mongodb-data");
    let report = doctor(&cluster, &[]);
    report.has_exactly(&["volume-mode-mismatch mongodb"], &["rollout-deadlock mongodb"]);
    let mismatch = report.error("mongodb", &["\"mongodb-data\" has volumeMode: Block"]);
    assert_eq!(commands(mismatch), ["kubectl edit deployment mongodb -n default"]);
}

#[test]
fn only_claims_with_an_error_or_a_cause_are_stuck() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let api = cluster.api();
    api.create(&objects::class("now")).succeeds();
    api.create(&objects::class("late").with(json!({"volumeBindingMode": "WaitForFirstConsumer"}))).succeeds();
    let claim = |name, class| objects::claim_of_class("default", name, class);
    let content = json!({"metadata": {"annotations": {"storage-gate.dev/ignore": "no-default-class"}}});
    for waiting in [
        claim("young", "now"),
        claim("podless", "late"),
        claim("placed", "late"),
        objects::claim("default", "content").with(content),
    ] {
        api.create(&waiting).succeeds();
    }
    cluster.schedule_consumer("default", "placed");
    run(&cluster, &[]).succeeds_with(&["Pending but not stuck: 4 PVCs", "Nothing is stuck."]);

    fail_provisioning(&cluster, &claim("placed", ""), "2025-01-02T00:00:00Z", "quota exceeded\n\u{1b}[2J");
    fail_provisioning(&cluster, &claim("placed", ""), TIME, "an older error");
    let report = doctor(&cluster, &[]);
    report
        .has_exactly(&["provisioning-failed placed"], &[])
        .error("placed", &["stand-in.example.com", "quota exceeded"]);
    let shown =
        run(&cluster, &[]).fails_with(&["quota exceeded \\u001b[2J", "kubectl describe pvc placed -n default"]).stdout;
    assert!(!shown.contains(['\u{1b}']) && !shown.contains("older"), "{shown}");

    // The Events of a PVC outlive it.
    api.patch(&claim("placed", ""), &json!({"metadata": {"finalizers": null}})).succeeds();
    api.delete(&claim("placed", "")).succeeds();
    api.create(&claim("placed", "late")).succeeds();
    doctor(&cluster, &[]).has_exactly(&[], &[]);

    pods::a_dead_node_keeps_a_disk(&cluster);
}

#[test]
fn suggested_commands_fix_claims_and_classes() {
    let cluster = Cluster::builder(Kubernetes::V1_34).controllers().start();
    let api = cluster.api();
    let marker = json!({"metadata": {"annotations": {"storageclass.kubernetes.io/is-default-class": "True"}}});
    api.create(&objects::class("standard").with(marker)).succeeds();
    api.create(&objects::claim("default", "classless")).succeeds();
    api.create(&objects::claim_of_class("default", "misspelt", "standrad")).succeeds();
    let picky = json!({"spec": {"selector": {"matchLabels": {"tier": "gold"}}, "storageClassName": ""}});
    api.create(&objects::claim("default", "picky").with(picky)).succeeds();
    let _gate = cluster.gate().start();

    let report = doctor(&cluster, &[]);
    report
        .has_exactly(&["class-not-found misspelt", "ignored-default-marker standard", "no-matching-volume picky"], &[]);
    assert_eq!(blocked(report.error("standard", &["not exactly \"true\""])), ["classless"]);
    report.error("misspelt", &["Did you mean \"standard\"?"]);
    let before = api.list("/api/v1/persistentvolumeclaims");
    run(&cluster, &["--fix", "--dry-run"]).fails_with(&["Create it again, and set spec.storageClassName: standard"]);
    assert_eq!(run(&cluster, &["--fix"]).fails_with(&["Add --yes"]).code, Some(2));
    assert_eq!(api.list("/api/v1/persistentvolumeclaims"), before);
    // One error is left, as only the user knows the edit.
    run(&cluster, &["--fix", "--yes"])
        .fails_with(&["were not run", "  storage-gate doctor pvc/picky --fix -n default"]);
    assert_eq!(api.read(&objects::class("standrad")).status, 404);
    let edit = "-e s/storageClassName:.*/storageClassName:\\\\x20standard/ -e /selector:/,+2d";
    fix_by_hand(&cluster, report.error("picky", &["selector"]), &objects::claim("default", "picky"), edit);
    for name in ["classless", "misspelt", "picky"] {
        cluster.wait_until_bound("default", name);
    }
    eventually("nothing is left to report", || doctor(&cluster, &[]).findings().next().is_none());

    pods::a_deleted_claim_keeps_its_data(&cluster, "classless");
    pods::a_statefulset_keeps_its_pending_pod(&cluster);
}

#[test]
fn the_error_about_a_missing_class_is_forgotten_when_it_arrives() {
    let cluster = Cluster::builder(Kubernetes::V1_34).controllers().start();
    cluster.api().create(&objects::claim_of_class("default", "early", "late")).succeeds();
    eventually("Kubernetes has missed the class", || run(&cluster, &[]).stdout.contains("Its last error is"));
    doctor(&cluster, &[]).has_exactly(&["class-not-found early"], &[]);

    let late = objects::class("late").with(json!({"volumeBindingMode": "WaitForFirstConsumer"}));
    cluster.api().create(&late).succeeds();
    run(&cluster, &[]).succeeds_with(&["Pending but not stuck: 1 PVC."]);
}

#[test]
fn a_statefulset_whose_claims_kept_their_old_class_is_named() {
    let cluster = Cluster::builder(Kubernetes::V1_34).controllers().start();
    let set = |class: &str| {
        let template = json!({"metadata": {"name": "data"}, "spec": objects::claim_of_class("", "", class)["spec"]});
        objects::stateful_set("default", "db").with(json!({"spec": {"volumeClaimTemplates": [template]}}))
    };
    for object in [objects::class("gp2"), objects::class("gp3"), set("gp2")] {
        cluster.api().create(&object).succeeds();
    }
    cluster.wait_until_bound("default", "data-db-0");
    doctor(&cluster, &[]).has_exactly(&[], &[]);
    cluster.kubectl(&["delete", "statefulset/db"]).succeeds();
    cluster.api().create(&set("gp3")).succeeds();
    let report = doctor(&cluster, &[]);
    let finding =
        report.has_exactly(&[], &["template-class-differs db"]).finding("template-class-differs", "db").to_string();
    rig::assert_contains(&finding, &["the data is still on \\\"gp2\\\"", "data-db-0", "pv-migrate"]);
}
