use serde_json::{Value, json};

use super::{blocked, doctor, harmlessly, install, run, run_fix, text, wait_for_claim};
use rig::objects::{self, With};
use rig::{Cluster, Helm, Kubernetes, Output, Run, eventually, repository, tools};

fn orchestrate(cluster: &Cluster, timeout: &str) {
    let mut deploy = cluster.command("sh");
    deploy.args(["orchestrator/deploy.sh", "onap", timeout]).current_dir(repository("tests/fixtures")).run().succeeds();
}

fn status(cluster: &Cluster, release: &str) -> String {
    let status = cluster.helm(&["status", release, "-n", "onap", "-o", "json"]).succeeds().stdout;
    serde_json::from_str::<Value>(&status).unwrap()["info"]["status"].as_str().unwrap().to_owned()
}

#[test]
fn silent_orchestrator_releases_are_traced_to_their_claims() {
    let cluster = Cluster::builder(Kubernetes::V1_34).controllers().start();
    cluster.api().create(&objects::class("nfs-client")).succeeds();
    orchestrate(&cluster, "2s");
    assert_eq!([status(&cluster, "database"), status(&cluster, "portal")], ["deployed", "failed"]);

    let report = doctor(&cluster, &[]);
    report.has_exactly(&["class-not-found database-data", "no-default-class portal-data"], &[]);
    let (database, portal) =
        (report.error("database-data", &["\"nfs-clinet\""]), report.error("portal-data", &["no default"]));
    assert_eq!([blocked(database), blocked(portal)], [["database"], ["portal"]]);
    // A rollback that is run after a later upgrade would delete the PVCs that the upgrade added.
    assert!(text(portal, "fix").contains("is-default-class=true") && !text(portal, "fix").contains("rollback"));

    run_fix(&cluster, database);
    run_fix(&cluster, portal);
    cluster.wait_until_bound("onap", "database-data");
    cluster.wait_until_bound("onap", "portal-data");
    repeat_the_portal(&cluster).succeeds();
    // The failed revision is still on record, and only the newest counts.
    doctor(&cluster, &[]).has_exactly(&[], &[]);

    an_interrupted_upgrade_is_cleared_without_loss(&cluster);
}

fn repeat_the_portal(cluster: &Cluster) -> Output {
    let [chart, values] =
        ["charts/component", "orchestrator/portal.json"].map(|file| repository(&format!("tests/fixtures/{file}")));
    cluster.helm(&["upgrade", "--install", "portal", &chart, "-n", "onap", "-f", &values])
}

/// `doctor` waits 30 minutes before it prints this command, so a unit test has that part.
fn an_interrupted_upgrade_is_cleared_without_loss(cluster: &Cluster) {
    let chart = repository("tests/fixtures/charts/blog");
    let upgrade = ["upgrade", "portal", &chart, "-n", "onap"];
    let mut helm = cluster.command("helm").args(upgrade).arg("--wait").spawn().unwrap();
    cluster.wait_until_bound("onap", "portal-uploads");
    helm.kill().unwrap();
    helm.wait().unwrap();
    cluster.helm(&upgrade).fails_with(&["another operation"]);
    let forget = "kubectl delete secret -l 'owner=helm,name=portal,version=3,status=pending-upgrade' -n onap";
    harmlessly(cluster, forget).succeeds_with(&["deleted"]);
    let uid = || cluster.wait_until_bound("onap", "portal-uploads")["metadata"]["uid"].take();
    let before = uid();
    cluster.helm(&upgrade).succeeds();
    harmlessly(cluster, forget).succeeds_with(&["No resources found"]);
    assert_eq!(uid(), before);
}

/// Helm 3 and Helm 4 word and store a failure differently.
#[test]
fn a_failed_release_shows_the_denial_that_was_thrown_away() {
    for kubernetes in [Kubernetes::V1_24, Kubernetes::V1_34] {
        let cluster = Cluster::builder(kubernetes).controllers().start();
        let gate = cluster.gate().arg("--hold=0s").start();
        cluster.api().create(&objects::class("nfs-clinet")).succeeds();
        orchestrate(&cluster, "60s");
        cluster.wait_for_event("portal-data", "Denied");
        cluster.wait_until_bound("onap", "database-data");

        let report = doctor(&cluster, &[]);
        report.has_exactly(&["helm-release-failed portal"], &[]);
        run_fix(
            &cluster,
            report.error("portal", &["PersistentVolumeClaim \"onap/portal-data\"", "[no-default-class]"]),
        );
        assert!(text(report.error("portal", &[]), "fix").contains("repeat your helm upgrade --install"));
        gate.wait_until_default_exists(true);
        repeat_the_portal(&cluster).succeeds();
        cluster.wait_until_bound("onap", "portal-data");
        assert_eq!(status(&cluster, "portal"), "deployed");
        doctor(&cluster, &[]).has_exactly(&[], &[]);
    }
}

#[test]
fn a_release_hangs_on_the_claim_of_its_statefulset() {
    let cluster = Cluster::builder(Kubernetes::V1_29).controllers().start();
    let ready_made = objects::volume("uploads").with(json!({"spec": {
        "capacity": {"storage": "10Gi"},
        "claimRef": {"namespace": "default", "name": "blog-uploads"},
    }}));
    cluster.api().create(&ready_made).succeeds();
    install(&cluster, "blog", "blog", &[]).succeeds();
    cluster.wait_until_bound("default", "blog-uploads");
    wait_for_claim(&cluster, "default", "data-blog-db-0");

    let report = doctor(&cluster, &[]);
    report.has_exactly(&["no-default-class data-blog-db-0"], &[]);
    assert_eq!(blocked(report.error("data-blog-db-0", &["until there is one"])), ["blog"]);

    // The API server refuses the size, so this release fails without a denial from storage-gate.
    install(&cluster, "other", "component", &["--set=persistence.size=-1"]).fails_with(&["must be greater than zero"]);
    run(&cluster, &[]).fails_with(&["error[helm-release-failed]", "helm history other -n default"]);

    a_refused_change_is_read_from_the_record(&cluster);
    a_record_in_a_config_map_is_read_too(&cluster);
}

fn a_record_in_a_config_map_is_read_too(cluster: &Cluster) {
    cluster.create_namespace("mapped");
    let upgrade = |mode: &str| {
        let claim = objects::claim_of_class("mapped", "data", "fixed").with(json!({"spec": {"volumeMode": mode}}));
        cluster.scratch().write("changing/templates/a.yaml", format!("{claim:#}"));
        let mut helm = cluster.command(tools::helm(Helm::V3_19));
        helm.args(["upgrade", "--install", "app", &cluster.scratch().path("changing"), "-n", "mapped"]);
        helm.env("HELM_DRIVER", "configmap").run()
    };
    upgrade("Filesystem").succeeds();
    upgrade("Block").fails_with(&["is immutable"]);
    let report = doctor(cluster, &["-n", "mapped"]);
    report.has_exactly(&["change-refused app"], &[]).error("app", &["\"mapped/data\"", "HELM_DRIVER=configmap"]);
}

fn a_refused_change_is_read_from_the_record(cluster: &Cluster) {
    cluster.api().create(&objects::class("fixed")).succeeds();
    for (name, helm) in [("three", Helm::V3_19), ("four", Helm::V4)] {
        cluster.create_namespace(name);
        let upgrade = |object: &Value| {
            cluster.scratch().write("changing/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}");
            cluster.scratch().write("changing/templates/a.yaml", format!("{object:#}"));
            let chart = cluster.scratch().path("changing");
            cluster.helm_version(helm, &["upgrade", "--install", name, &chart, "-n", name, "--set=password=CANARY"])
        };
        let sized = |size| {
            let claim = objects::claim_of_class(name, "data", "fixed");
            claim.with(json!({"spec": {"resources": {"requests": {"storage": size}}}}))
        };
        let database = |size| {
            let template = json!({"metadata": {"name": "data"}, "spec": sized(size)["spec"]});
            objects::stateful_set(name, "db").with(json!({"spec": {"volumeClaimTemplates": [template]}}))
        };
        let refused = |changed: &Value, words: &str| {
            assert!(!upgrade(changed).success());
            let report = doctor(cluster, &["-n", name]);
            report.has_exactly(&[&format!("change-refused {name}")], &[]);
            assert!(!report.0.to_string().contains("CANARY"));
            report.error(name, &[words]).clone()
        };
        upgrade(&database("1Gi")).succeeds();
        let grown = refused(&database("2Gi"), &format!("its change to the StatefulSet \"{name}/db\""));
        let grow = text(&grown, "fix").split('`').nth(1).unwrap();
        assert_eq!(grow, format!("storage-gate grow statefulset/db SIZE -n {name}"));
        // Without a PVC there is no disk to wait for.
        cluster.api().patch(&database(""), &json!({"spec": {"replicas": 0}})).succeeds();
        cluster.api().delete(&objects::claim(name, "data-db-0"));
        eventually("the pod, its PVC and its volume are gone", || {
            let volumes = cluster.api().list("/api/v1/persistentvolumes");
            cluster.api().read(&database("")).json()["status"]["replicas"] == 0
                && volumes.iter().all(|volume| {
                    volume["spec"]["claimRef"]["namespace"] != name || volume["spec"]["claimRef"]["name"] != "data-db-0"
                })
                && cluster.api().read(&objects::claim(name, "data-db-0")).status == 404
        });
        harmlessly(cluster, &(grow.replace("SIZE", "2Gi") + " --yes")).succeeds();
        upgrade(&database("2Gi")).succeeds();

        upgrade(&sized("2Gi")).succeeds();
        cluster.wait_until_bound(name, "data");
        assert!(text(&refused(&sized("1Gi"), "a PVC cannot shrink"), "fix").contains("the PVC's current size, 2Gi,"));
        refused(&sized("3Gi"), "its class does not allow expansion");
        refused(&sized("2Gi").with(json!({"spec": {"storageClassName": "other"}})), "the field is immutable");
    }
}
