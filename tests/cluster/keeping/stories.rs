//! Each way in which a PVC is deleted by accident, and the way back to its data.

use serde_json::{Value, json};

use super::team::Team;
use rig::objects::{self, With};
use rig::{Cluster, FINALIZER, Fields, Run, eventually};

pub const ALL: &[fn(&Cluster)] = &[kubectl, uninstall, rename, namespace, retention_policy, create, retained, forced];

const INSTALL: &str = "helm install notes ./notes";

fn kubectl(cluster: &Cluster) {
    let team = Team::new(cluster, "kubectl");
    let volume = team.create("data");
    let promise = "the data of the PersistentVolumeClaim \"kubectl/data\" for 1 hour. To get it back: ";
    let command = format!("storage-gate restore pv/{volume}");
    team.run("kubectl delete pvc data --dry-run=server").succeeds_with(&[&format!("would keep {promise}{command}")]);
    team.wait_until_unmarked(&volume, "Delete");

    team.run("kubectl delete pvc data").succeeds_with(&[&format!("Warning: storage-gate keeps {promise}{command}")]);
    assert!(cluster.wait_for_event("data", "VolumeKept").contains("storage-gate restore pv/"));
    team.shell(&format!("{command} --yes")).succeeds_with(&["Secrets, such as generated passwords, do not", "Done."]);
    team.restore("pvc/data").succeeds_with(&["needs no change"]);
    assert_eq!(team.volume(&volume)["spec"]["persistentVolumeReclaimPolicy"], "Retain");
    assert!(!cluster.apply(team.claim("data", "1Gi")).succeeds().text().contains("Warning"));
    team.assert_is_back("data", &volume);
    eventually("the provisioner holds it again", || team.volume(&volume).to_string().contains(FINALIZER));
}

fn uninstall(cluster: &Cluster) {
    let team = Team::new(cluster, "uninstall");
    team.run(INSTALL).succeeds();
    let volume = team.fill("notes");
    team.wait_for_pods(1);
    team.run("helm uninstall notes").succeeds_with(&["storage-gate keeps the data", &format!("restore pv/{volume}")]);
    eventually("the pod is stopping or gone", || team.restore("--dry-run").success());
    team.restore("").succeeds_with(&["Steps for the Namespace \"uninstall\"", "Install the app again"]);
    team.run(INSTALL).succeeds();
    team.assert_is_back("notes", &volume);

    // This time the app comes back first.
    team.run("helm uninstall notes").succeeds();
    team.wait_until_released(&volume);
    team.run(INSTALL).succeeds_with(&["[claim-starts-empty]", &format!("storage-gate restore pv/{volume}")]);
    let empty = team.fill("notes");
    team.wait_for_pods(1);
    let restored = team.restore("").succeeds_with(&["already exists, so the old data is not in use yet"]);
    team.follow(&restored);
    team.assert_is_back("notes", &volume);
    team.wait_for_pods(1);
    // The steps do no harm a second time, and what the app wrote meanwhile is kept too.
    team.follow(&restored);
    team.assert_is_back("notes", &volume);
    team.assert_has_data(&empty);
    team.restore("").succeeds_with(&["no Released PV to restore"]);
    let checked = team.run("helm template notes ./notes | storage-gate check --cluster -").succeeds();
    assert!(!checked.text().contains("claim-starts-empty"), "{}", checked.text());
    team.restore("pvc/notes --discard").succeeds_with(&[&empty]);
    team.wait_until_destroyed(&empty);
    team.assert_has_data(&volume);
}

fn rename(cluster: &Cluster) {
    let team = Team::new(cluster, "rename");
    team.run(INSTALL).succeeds();
    let volume = team.fill("notes");
    let upgrade = "helm upgrade notes ./notes --set fullnameOverride=wiki";
    team.run(upgrade).succeeds_with(&["storage-gate keeps the data"]);
    team.wait_until_released(&volume);
    team.wait_for_pods(1);
    team.restore("pvc/notes --to wiki").succeeds();
    team.follow(&team.restore("pvc/notes --to wiki").succeeds_with(&["needs no change"]));
    team.assert_is_back("wiki", &volume);

    team.run(&format!("{upgrade},size=2Gi")).succeeds();
    team.assert_is_back("wiki", &volume);
    // A rollback deletes the renamed PVC in its turn.
    team.run("helm rollback notes 1").succeeds();
    team.wait_until_released(&volume);
    team.wait_for_pods(1);
    team.follow(&team.restore(&format!("pv/{volume} --to notes")).succeeds());
    team.assert_is_back("notes", &volume);
}

fn namespace(cluster: &Cluster) {
    let team = Team::new(cluster, "namespace");
    team.run(INSTALL).succeeds();
    let (notes, other) = (team.fill("notes"), team.create("other"));
    team.shell("kubectl delete namespace namespace").succeeds();
    // Whoever reads the Events of `default` learns nothing of the namespace.
    assert!(!cluster.wait_for_event(&notes, "VolumeKept").contains("namespace/"));
    team.restore("pvc/notes --create").fails_with(&["Create it again with `kubectl create namespace namespace`"]);
    team.restore("pvc/notes").succeeds();
    team.run(&format!("{INSTALL} --create-namespace")).succeeds();
    team.assert_is_back("notes", &notes);

    for arguments in ["", "pvc/other"] {
        let named = format!("name the PV: storage-gate restore pv/{other}");
        team.restore(arguments).fails_with(&["was in an earlier namespace of the same name", &named]);
    }
    team.shell(&format!("storage-gate restore pv/{other} --create --yes")).succeeds();
    team.assert_is_back("other", &other);
}

fn retention_policy(cluster: &Cluster) {
    let team = Team::new(cluster, "retention");
    let set = |replicas: usize| -> Value {
        let policy = json!({"whenDeleted": "Delete", "whenScaled": "Delete"});
        let spec = json!({"replicas": replicas, "persistentVolumeClaimRetentionPolicy": policy});
        objects::stateful_set(team.namespace, "db").with(json!({"spec": spec}))
    };
    let wait_until_owned = |claim: &str| {
        eventually("the StatefulSet owns its PVC", || {
            !cluster.wait_until_bound(team.namespace, claim).items("/metadata/ownerReferences").is_empty()
        });
    };
    cluster.apply(set(2)).succeeds();
    let volumes = ["data-db-0", "data-db-1"].map(|claim| (claim, team.fill(claim)));
    team.wait_for_pods(2);
    volumes.iter().for_each(|(claim, _)| wait_until_owned(claim));

    // The pod then owns the PVC, as it owns an ephemeral one.
    cluster.apply(set(1)).succeeds();
    team.wait_until_released(&volumes[1].1);
    cluster.apply(set(2)).succeeds();
    team.wait_for_pods(2);
    assert!(cluster.wait_for_event("data-db-1", "AdmittedWithWarning").contains("[claim-starts-empty]"));
    let empty = cluster.volume_of(team.namespace, "data-db-1");
    team.follow(&team.restore("pvc/data-db-1").succeeds_with(&["kubectl delete pod db-1"]));
    team.assert_is_back("data-db-1", &volumes[1].1);
    team.wait_for_pods(2);
    wait_until_owned("data-db-1");

    team.run("kubectl delete statefulset db").succeeds();
    volumes.iter().for_each(|(_, volume)| team.wait_until_released(volume));
    let choices = [&volumes[1].1, &empty].map(|volume| format!("\n  storage-gate restore pv/{volume}    # 1Gi"));
    team.restore("").fails_with(&["Done.", "has had 2 PVs. Name the one", &choices[0], &choices[1]]);
    team.restore(&format!("pv/{}", volumes[1].1)).succeeds();
    team.restore(&format!("pv/{empty}")).fails_with(&["is reserved for the PersistentVolumeClaim", "already"]);
    cluster.apply(set(2)).succeeds();
    volumes.iter().for_each(|(claim, volume)| team.assert_is_back(claim, volume));
}

fn create(cluster: &Cluster) {
    let team = Team::new(cluster, "create");
    team.run(INSTALL).succeeds();
    let volume = team.fill("notes");
    team.run("helm uninstall notes").succeeds();
    team.wait_until_released(&volume);

    // Helm does not adopt a PVC without the release's label and annotations.
    cluster.api().create(&objects::claim_of_class(team.namespace, "unmarked", "")).succeeds();
    team.run("helm install unmarked ./notes").fails_with(&["invalid ownership metadata"]);

    team.restore("--create").succeeds_with(&["Create the PersistentVolumeClaim \"create/notes\"", "is bound"]);
    team.run(INSTALL).succeeds();
    team.assert_is_back("notes", &volume);
    team.run("helm upgrade notes ./notes --set size=2Gi").succeeds();
    // While the PVC's status changes, a replace can fail with a conflict.
    eventually("the disk has grown", || {
        cluster.wait_until_bound(team.namespace, "notes")["status"]["capacity"]["storage"] == "2Gi"
    });
    // Kubernetes refuses to replace any bound PVC.
    let force = cluster.kubernetes().helm().force().join(" ");
    for command in ["helm upgrade notes ./notes --set size=2Gi", "helm rollback notes 2"] {
        team.run(&format!("{command} {force}")).fails_with(&["spec is immutable", "[claim-change-refused]"]);
    }
    team.assert_is_back("notes", &volume);
}

/// storage-gate has no mark on these PVs, but the PVC still gets Helm's label and annotations.
fn retained(cluster: &Cluster) {
    let team = Team::new(cluster, "retained");
    team.run(INSTALL).succeeds();
    let volume = team.fill("notes");
    team.run("helm uninstall notes").succeeds();
    team.restore(&format!("pv/{volume} --keep")).succeeds();
    team.wait_until_released(&volume);
    team.restore("--create").succeeds();
    team.run(INSTALL).succeeds();

    team.run("helm uninstall notes").succeeds();
    team.wait_until_released(&volume);
    team.restore("--create --dry-run").succeeds_with(&["The labels of the old PVC are not known"]);
    team.run(INSTALL).succeeds_with(&["[claim-starts-empty]"]);
    let empty = team.fill("notes");
    team.wait_for_pods(1);
    team.follow(&team.restore("").succeeds_with(&[&format!("\"{empty}\" at Retain")]));
    let claim = cluster.wait_until_bound(team.namespace, "notes");
    assert_eq!(claim["metadata"]["annotations"]["meta.helm.sh/release-name"], "notes");
    team.run("helm upgrade notes ./notes").succeeds();
    assert_eq!(cluster.volume_of(team.namespace, "notes"), volume);
    team.wait_until_unmarked(&volume, "Retain");
    [volume, empty].iter().for_each(|volume| team.assert_has_data(volume));
}

/// A forced replace deletes the PVC and creates the next one at once.
fn forced(cluster: &Cluster) {
    let team = Team::new(cluster, "forced");
    let volume = team.create("data");
    let manifest = team.claim("data", "1Gi").to_string();
    // The second time, it replaces the PVC that `restore` has created.
    for _ in 0..2 {
        let replaced = cluster.command("kubectl").args(["replace", "--force", "-f", "-"]).run_with_input(&manifest);
        replaced.succeeds_with(&["storage-gate keeps the data", &format!("restore pv/{volume}")]);
        team.wait_until_released(&volume);
        let empty = team.fill("data");
        team.follow(&team.restore(&format!("pv/{volume}")).succeeds());
        team.assert_is_back("data", &volume);
        team.assert_has_data(&empty);
        team.restore(&format!("pv/{empty} --discard")).succeeds();
        team.wait_until_destroyed(&empty);
    }
}
