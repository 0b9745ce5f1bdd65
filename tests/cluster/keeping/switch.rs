//! storage-gate loses its permission to patch PVs, hangs, is told to keep nothing, and is uninstalled.

use super::team::Team;
use rig::{Cluster, Gate, NAME, eventually};

pub fn off_and_out(cluster: &Cluster, gate: Gate) {
    let team = Team::new(cluster, "switch");
    let [due, other] = ["due", "other"].map(|name| team.create_and_delete(name));
    team.let_time_pass(&due, "released", 0);
    let can_patch =
        || cluster.kubectl(&["auth", "can-i", "patch", "pv", "--as=system:serviceaccount:storage-gate:storage-gate"]);
    let entries =
        || cluster.kubectl(&["get", "validatingwebhookconfiguration", NAME, "-o=jsonpath={.webhooks[*].name}"]);

    let lost = team.create("hung");
    gate.replicas[0].signal("STOP");
    team.run("kubectl delete pvc hung").succeeds();
    team.wait_until_destroyed(&lost);
    gate.replicas[0].signal("CONT");
    super::wait_until_deletions_are_seen(cluster);

    // The role is as the chart has it with the feature off, and the entry is still there.
    let role = format!("helm template {NAME} {} -n {NAME} -s templates/rbac.yaml | kubectl replace -f -", rig::CHART);
    let lost = team.create("forbidden");
    team.shell(&role).succeeds();
    eventually("the right is gone", || !can_patch().success());
    let warning =
        "could not keep the data of the PersistentVolumeClaim \"switch/forbidden\", because the API server forbids it";
    team.run("kubectl delete pvc forbidden").succeeds_with(&[warning]);
    assert!(cluster.wait_for_event("forbidden", "VolumeNotKept").contains(warning));
    assert!(gate.metrics().sum("storage_gate_deletions_total", &[("outcome", "failed")]) > 0.0);
    team.wait_until_destroyed(&lost);

    drop(gate);
    let _gate = cluster.gate().start();
    assert!(!can_patch().success());
    let entries = entries().succeeds().stdout;
    assert!(
        entries.contains("claims.") && !entries.contains("deletions.") && !entries.contains("kept-volumes."),
        "{entries}"
    );
    team.let_time_pass(&due, "released", 7200);
    team.create("plain");
    team.run("storage-gate volumes").succeeds_with(&["data lost", "kept until"]);

    team.shell(&format!("helm uninstall {NAME} -n {NAME}")).succeeds();
    team.restore("pvc/due --create").succeeds();
    assert_eq!(cluster.volume_of(team.namespace, "due"), due);
    team.assert_has_data(&due);
    assert_eq!(team.volume(&due)["spec"]["persistentVolumeReclaimPolicy"], "Retain");
    team.assert_has_data(&other);
    team.shell("storage-gate restore --discard -A --yes").succeeds_with(&[&other]);
    team.wait_until_destroyed(&other);
    team.assert_has_data(&due);
}
