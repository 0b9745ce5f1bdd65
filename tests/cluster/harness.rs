//! Tests of the rig itself, which the other tests depend on.

use std::env;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use rig::objects::{self, With};
use rig::{Cluster, Kubernetes, Process, Scratch, eventually};

#[test]
fn claims_bind_and_flux_objects_outlast_an_api_server_restart() {
    let mut cluster = Cluster::builder(Kubernetes::V1_29).controllers().start();
    let api = cluster.workload_api("tester");
    let late = objects::class("late").with(json!({"volumeBindingMode": "WaitForFirstConsumer"}));
    for object in [objects::class("now"), late] {
        api.create(&object).succeeds();
    }
    api.create(&objects::claim_of_class("default", "late", "late")).succeeds();
    api.create(&objects::claim_of_class("default", "now", "now")).succeeds();
    cluster.wait_until_bound("default", "now");
    let waiting = api.read(&objects::claim("default", "late")).succeeds();
    assert_eq!(waiting["status"]["phase"], "Pending");
    cluster.schedule_consumer("default", "late");
    cluster.wait_until_bound("default", "late");

    cluster.install_flux_crds();
    let release = objects::helm_release("default", "app");
    api.create(&release).succeeds();
    api.set_status(&release, &json!({"observedGeneration": 1})).succeeds();

    cluster.stop_api_server();
    assert_eq!(api.read(&release).status, 0);
    cluster.start_api_server();
    eventually("the release is served again", || api.read(&release).json()["status"]["observedGeneration"] == 1);
}

#[test]
fn a_cluster_holds_nothing_of_the_one_before() {
    let mut certificates = Vec::new();
    // Another test may take the API server in between.
    eventually("an API server serves twice", || {
        let cluster = Cluster::start(Kubernetes::V1_34);
        let api = cluster.api();
        assert_eq!(api.list("/api/v1/namespaces").len(), 4);
        assert_eq!(api.list("/api/v1/persistentvolumeclaims"), [Value::Null; 0]);
        assert!(!api.get("/apis").text.contains("fluxcd") && !cluster.scratch().root().join("left").exists());
        let claim = api.create(&objects::claim("default", "data")).succeeds_quietly();
        assert!(claim["spec"]["storageClassName"].is_null(), "{claim}");

        cluster.install_flux_crds();
        api.create(&objects::helm_release("default", "app")).succeeds();
        api.create(&objects::default_class("standard")).succeeds();
        cluster.gate().values(json!({"failurePolicy": "Fail"})).install();
        cluster.scratch().write("left", "");
        let is_second_use = certificates.contains(&cluster.ca().to_owned());
        certificates.push(cluster.ca().to_owned());
        is_second_use
    });
}

/// Runs itself a second time, as the parent to kill.
#[test]
fn a_killed_parent_leaves_no_process_and_no_folder() {
    const ROLE: &str = "STORAGE_GATE_RIG_PARENT";
    if env::var_os(ROLE).is_some() {
        let scratch = Scratch::default();
        let child = Process::spawn(Command::new("sleep").arg("600"), &scratch.root().join("log"));
        eprintln!("{} {}", child.id(), scratch.root().display());
        // Ends with the pipe, should the test fail before it kills us.
        std::io::stdin().lines().count();
        return;
    }

    let mut parent = Command::new(env::current_exe().unwrap())
        .args(["--exact", "--nocapture", "harness::a_killed_parent_leaves_no_process_and_no_folder"])
        .env(ROLE, "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let line = BufReader::new(parent.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    let (child, folder) = line.split_once(' ').unwrap();
    let is_running =
        || std::fs::read_to_string(format!("/proc/{child}/status")).is_ok_and(|status| !status.contains("State:\tZ"));
    assert!(is_running() && Path::new(folder).exists());

    parent.kill().unwrap();
    parent.wait().unwrap();
    eventually("the child and the folder are gone", || !is_running() && !Path::new(folder).exists());
}

#[test]
fn the_gates_chart_installs_by_url_and_through_a_service() {
    let cluster = Cluster::builder(Kubernetes::V1_24).controllers().start();
    let by_url = cluster.gate().install();
    cluster
        .kubectl(&["get", "validatingwebhookconfiguration", "-o", "yaml"])
        .succeeds_with(&[&by_url.url("/validate")]);
    cluster.gate().through_service().install();
    cluster.kubectl(&["get", "service", "-n", "storage-gate"]).succeeds_with(&["ExternalName"]);
}
