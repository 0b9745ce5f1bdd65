//! What `restore` refuses. Each time it says why, and changes nothing.

use serde_json::{Value, json};

use super::team::Team;
use rig::{Cluster, Output, eventually, objects};

pub const ALL: &[fn(&Cluster)] = &[bad_requests, missing_rights];

/// What `restore` could change, without the times that storage-gate notes.
fn state(team: &Team<'_>, volume: &str) -> Value {
    let claims = team.cluster.api().list(&format!("/api/v1/namespaces/{}/persistentvolumeclaims", team.namespace));
    let claims: Vec<_> = claims.iter().map(|claim| [&claim["metadata"]["uid"], &claim["metadata"]["labels"]]).collect();
    json!([team.volume(volume)["spec"], team.mark(volume)["state"] == "reserved", claims])
}

#[track_caller]
fn assert_refused(output: Output, code: i32, words: &[&str]) {
    let output = output.fails_with(words);
    assert_eq!(output.code, Some(code), "{}", output.text());
}

fn bad_requests(cluster: &Cluster) {
    let team = Team::new(cluster, "refusals");
    let used = team.create("used");
    let created = storage_gate::clock::now();
    eventually("a second has passed", || storage_gate::clock::now() > created);
    let kept = team.create_and_delete("kept");
    cluster.api().create(&objects::deployment_mounting(team.namespace, "app", "used")).succeeds();
    team.wait_for_pods(1);
    let before = [state(&team, &kept), state(&team, &used)];

    assert_refused(
        team.restore("pv/none"),
        1,
        &["there is no PersistentVolume \"none\"", "storage-gate volumes --unused"],
    );
    assert_refused(team.shell("storage-gate restore -n none"), 1, &["there is no Namespace \"none\""]);
    assert_refused(team.restore("pvc/kpet"), 1, &["no PV is left from", "Did you mean \"kept\"?"]);
    for arguments in ["pvc/used", "pvc/used --create", "pvc/used --discard", &format!("pv/{used} --to other")] {
        assert_refused(team.restore(arguments), 1, &["\"refusals/used\" is in use"]);
    }
    assert_refused(team.restore("pvc/kept --to used"), 1, &["\"refusals/used\" is in use", "has data of its own"]);
    assert_refused(team.restore("pvc/kept --keep --discard"), 2, &["cannot be used with"]);
    assert_refused(team.restore("deployment/app"), 2, &["write pvc/NAME or pv/NAME"]);
    assert_refused(team.run("storage-gate restore pvc/kept"), 2, &["no terminal", "--yes"]);
    team.run("storage-gate restore pvc/kept --create --dry-run").succeeds_with(&["This was a dry run."]);
    assert_eq!([state(&team, &kept), state(&team, &used)], before);

    team.run("kubectl delete pvc used --wait=false").succeeds();
    let before = state(&team, &used);
    for arguments in ["pvc/used", "pvc/used --discard"] {
        assert_refused(team.restore(arguments), 1, &["is being deleted, but stays while it is in use"]);
    }
    assert_eq!(state(&team, &used), before);
    team.run("kubectl scale deployment app --replicas=2").succeeds();
    eventually("doctor knows that the volume is kept", || {
        let advice = team.run("storage-gate doctor").stdout.replace("\n  ", " ");
        advice.contains("storage-gate keeps its PV for 1 hour")
            && advice.contains(&format!("restore pv/{used} --create"))
    });
    team.restore("pvc/used --keep").succeeds();
    team.wait_until_unmarked(&used, "Retain");

    for (flags, words) in [
        ("--keep-deleted=7", "write it as 7d or 12h"),
        ("--keep-deleted=soon", "write it as 7d or 12h"),
        ("--keep-deleted=500ms", "whole seconds"),
        ("--keep-deleted=7d --keep-deleted-max-size=500", "a size with a unit"),
        ("--keep-deleted-max-size=500Gi", "--keep-deleted <DURATION>"),
    ] {
        assert_refused(team.shell(&format!("storage-gate serve {flags}")), 2, &[words]);
    }
}

fn missing_rights(cluster: &Cluster) {
    let team = Team::new(cluster, "rights");
    let volume = team.create_and_delete("data");
    team.run("kubectl create serviceaccount user").succeeds();
    let (kubeconfig, before) = (cluster.kubeconfig_for("rights", "user"), state(&team, &volume));
    let grant = |verbs: &str, resources: &str| {
        let name = format!("may-{}", verbs.replace(',', "-"));
        team.shell(&format!("kubectl create clusterrole {name} --verb={verbs} --resource={resources}")).succeeds();
        team.shell(&format!(
            "kubectl create clusterrolebinding {name} --clusterrole={name} --serviceaccount=rights:user"
        ))
        .succeeds();
        let verb = verbs.split(',').next().unwrap();
        eventually("the role applies", || {
            team.shell(&format!("kubectl auth can-i {verb} pv --kubeconfig={kubeconfig}")).success()
        });
    };
    let restore = || team.restore(&format!("pvc/data --create --kubeconfig={kubeconfig}"));

    assert_refused(restore(), 2, &["cannot read the PersistentVolumes", "cannot list resource \"persistentvolumes\""]);
    grant("get,list", "pv,pvc,namespaces");
    assert_refused(restore(), 1, &["nothing was changed", "cannot patch resource \"persistentvolumes\""]);
    grant("patch", "pv");
    assert_refused(restore(), 1, &["nothing was changed", "cannot create resource \"persistentvolumeclaims\""]);
    grant("create", "pv,pvc");
    assert_refused(restore(), 1, &["nothing was changed", "cannot patch resource \"persistentvolumeclaims\""]);
    assert_eq!(state(&team, &volume), before);

    // Without permission to list pods, no PVC is reported as unused.
    team.create("live");
    let listed = team.run(&format!("storage-gate volumes --kubeconfig={kubeconfig}"));
    listed.succeeds_with(&["1 unknown (1Gi)", "Not checked: Pod, as you do not have permission to list them."]);
}
