//! `volumes`, and the audit's gauge of unused disks.

use serde_json::{Value, json};

use super::team::Team;
use rig::objects::{self, With};
use rig::{Cluster, Fields, eventually};

pub const ALL: &[fn(&Cluster)] = &[lists_every_state];

fn lists_every_state(cluster: &Cluster) {
    let (team, api) = (Team::new(cluster, "stock"), cluster.api());
    api.create(&objects::class("lasting").with(json!({"reclaimPolicy": "Retain"}))).succeeds();
    let [kept, ..] = ["kept", "released", "reserved"].map(|name| team.create_and_delete(name));
    team.restore("pvc/released --keep").succeeds();
    team.restore("pvc/reserved").succeeds();
    ["app", "nightly", "stopped"].into_iter().for_each(|name| drop(team.create(name)));
    api.create(&objects::claim_of_class(team.namespace, "data-db-1", "lasting")).succeeds();
    api.create(&objects::claim_of_class(team.namespace, "waiting", "")).succeeds();
    api.create(&team.claim("large", "30Gi")).succeeds();
    let mounting = |name| objects::deployment_mounting(team.namespace, name, name);
    let pod = mounting("nightly")["spec"]["template"].clone().with(json!({"spec": {"restartPolicy": "Never"}}));
    let spec = json!({"schedule": "0 0 1 1 *", "jobTemplate": {"spec": {"template": pod}}});
    for workload in [
        mounting("app"),
        mounting("stopped").with(json!({"spec": {"replicas": 0}})),
        json!({"apiVersion": "batch/v1", "kind": "CronJob", "metadata": mounting("nightly")["metadata"], "spec": spec}),
        objects::stateful_set(team.namespace, "db"),
    ] {
        api.create(&workload).succeeds();
    }
    team.wait_for_pods(2);
    ["data-db-1", "large"].into_iter().for_each(|name| drop(team.fill(name)));
    team.let_time_pass(&kept, "released", 0);

    let table = team.run("storage-gate volumes").succeeds().stdout;
    // No kubelet runs here, and the scheduler chooses how many nodes are asked.
    let (table, _) = table.split_once("Not checked: volume usage, as the kubelet of ").unwrap();
    let until = storage_gate::model::text::time(team.mark(&kept)["since"].as_i64().unwrap() + 3600);
    let without_volume = |line: &str| {
        let cells = line.split("   ").map(str::trim).filter(|cell| !cell.is_empty() && !cell.starts_with("pvc-"));
        cells.collect::<Vec<_>>().join(" | ")
    };
    assert_eq!(
        Vec::from_iter(table.lines().map(without_volume)),
        [
            "CLAIM | VOLUME | SIZE | USED | CLASS | ON DELETE | USED BY | STATE",
            "app | 1Gi | - | disks | kept 1 hour | deployment/app | in use",
            "data-db-0 | 1Gi | - | disks | kept 1 hour | statefulset/db | in use",
            "data-db-1 | 1Gi | - | lasting | retained | statefulset/db | unused",
            &format!("kept | 1Gi | - | disks | - | - | kept until {until}"),
            // It is over the namespace's limit.
            "large | 30Gi | - | disks | data lost | - | unused",
            "nightly | 1Gi | - | disks | kept 1 hour | cronjob/nightly | in use",
            "released | 1Gi | - | disks | - | - | released",
            "reserved | 1Gi | - | disks | - | - | reserved",
            "stopped | 1Gi | - | disks | kept 1 hour | deployment/stopped | unused",
            "waiting | - | 1Gi | - | - | - | - | pending",
            "",
            "Total: 3 in use (3Gi), 3 unused (32Gi), 1 released (1Gi), 1 reserved (1Gi), 1 kept (1Gi), 1 pending (1Gi). \
            No pod uses 35Gi.",
        ]
    );

    let unused: Value =
        serde_json::from_str(&team.run("storage-gate volumes --unused -o json").succeeds().stdout).unwrap();
    let names: Vec<_> = unused.items("/volumes").iter().map(|row| row.text("/claim")).collect();
    assert_eq!(names, ["data-db-1", "kept", "large", "released", "reserved", "stopped"]);
    let expected = json!({
        "namespace": "stock", "claim": "kept", "volume": kept, "size": "1Gi", "bytes": 1 << 30, "class": "disks",
        "onDelete": null, "keepSeconds": null, "used": null, "usedBy": [], "state": "kept", "keptUntil": until,
    });
    assert_eq!(unused["volumes"][1], expected);
    assert_eq!(unused["totals"]["unused"], json!({"count": 3, "bytes": 32_u64 << 30}));
    team.shell("storage-gate volumes").succeeds_with(&["NAMESPACE", "\nstock ", "\nkube-public "]);
    team.shell("storage-gate volumes -n stokc")
        .fails_with(&["there is no namespace \"stokc\". Did you mean \"stock\"?"]);

    let audit = cluster.audit(&[]);
    let gauge = |state| audit.metrics().sum("storage_gate_unused_bytes", &[("namespace", "stock"), ("state", state)]);
    eventually("the audit has counted", || gauge("unused") > 0.0);
    let gigabytes = ["unused", "released", "reserved", "kept", "in-use"].map(|state| gauge(state) / f64::from(1 << 30));
    assert_eq!(gigabytes, [32.0, 1.0, 1.0, 1.0, 0.0]);
}
