//! What is not kept, how a period ends, and what users do to a kept PV by hand.

use serde_json::json;

use super::team::Team;
use super::{KEPT, MAX_SIZE};
use rig::objects::{self, With};
use rig::{Cluster, FINALIZER, Fields, Port, eventually};

pub const ALL: &[fn(&Cluster)] =
    &[expiry, not_kept, limit, patching_retain, deleting_the_volume, larger_claim, by_hand, survivor, slow_to_go];

const DAY: i64 = 86_400;

fn expiry(cluster: &Cluster) {
    let team = Team::new(cluster, "expiry");
    let [due, early, reserved] = ["due", "early", "reserved"].map(|name| team.create_and_delete(name));
    team.restore("pvc/reserved").succeeds();
    // The PVs are new, so each is kept for an hour.
    team.let_time_pass(&early, "released", 3000);
    team.let_time_pass(&due, "released", 3601);
    team.wait_until_destroyed(&due);
    cluster.wait_for_event(&due, "VolumeExpired");

    // The period starts when the PVC's deletion has finished. A pod delays the deletion.
    team.shell("kubectl label namespace expiry storage-gate.dev/keep-deleted=2s").succeeds();
    let held = team.create("held");
    cluster.api().create(&objects::deployment_mounting(team.namespace, "app", "held")).succeeds();
    team.wait_for_pods(1);
    team.run("kubectl delete pvc held --wait=false").succeeds_with(&["for 2 seconds"]);
    team.let_time_pass(&held, "deleting", DAY);
    eventually("the gate has looked at it again", || {
        team.mark(&held)["since"].as_i64() > Some(storage_gate::clock::now() - 600)
    });
    team.assert_has_data(&held);
    team.run("kubectl delete deployment app").succeeds();
    team.wait_until_destroyed(&held);
    [early, reserved].iter().for_each(|volume| team.assert_has_data(volume));
}

fn not_kept(cluster: &Cluster) {
    let (team, api) = (Team::new(cluster, "not-kept"), cluster.api());
    let is_silent = |claim: &str| assert_eq!(team.run(&format!("kubectl delete pvc {claim}")).succeeds().stderr, "");
    let of_class = |name: &str, class| {
        api.create(&objects::class(name).with(class)).succeeds();
        api.create(&objects::claim_of_class(team.namespace, name, name)).succeeds();
        team.fill(name)
    };
    let retained = of_class("retained", json!({"reclaimPolicy": "Retain"}));
    is_silent("retained");
    team.wait_until_unmarked(&retained, "Retain");
    team.restore("pvc/retained --discard").fails_with(&["deletes only the PVs that it keeps itself"]);
    team.restore("--discard").succeeds_with(&["needs no change"]);

    let period = |period: &str| json!({"metadata": {"annotations": {"storage-gate.dev/keep-deleted": period}}});
    let scratch = of_class("scratch", period("0"));
    is_silent("scratch");
    team.wait_until_destroyed(&scratch);
    for (name, wish, words) in
        [("typo", "none", "It ignores storage-gate.dev/keep-deleted: \"none\""), ("long", "30d", "")]
    {
        let volume = of_class(name, period(wish));
        team.run(&format!("kubectl delete pvc {name}")).succeeds_with(&["keeps the data", words]);
        assert_eq!(team.mark(&volume)["periodSeconds"], 7 * DAY);
    }

    let ephemeral =
        json!({"name": "tmp", "ephemeral": {"volumeClaimTemplate": {"spec": objects::claim("", "")["spec"]}}});
    let spec = json!({"containers": [{"name": "app", "image": "app"}], "volumes": [ephemeral]});
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": team.namespace, "name": "job"}, "spec": spec});
    api.create(&pod).succeeds();
    let volume = team.fill("job-tmp");
    api.delete(&pod).succeeds();
    team.wait_until_destroyed(&volume);

    // Someone has asked for this PV's deletion too.
    let volume = team.create("both");
    eventually("the provisioner holds it", || team.volume(&volume).to_string().contains(FINALIZER));
    api.delete(&objects::volume(&volume)).succeeds();
    is_silent("both");
    team.wait_until_destroyed(&volume);
    team.assert_has_data(&retained);
}

fn limit(cluster: &Cluster) {
    let team = Team::new(cluster, "limit");
    let volumes = ["a", "b", "c"].map(|name| {
        cluster.api().create(&team.claim(name, "8Gi")).succeeds();
        team.fill(name)
    });
    let limit = format!("would take more than {MAX_SIZE} (keepDeletedMaxSize)");
    team.run("kubectl delete pvc a b c")
        .succeeds_with(&["does not keep the data of the PersistentVolumeClaim \"limit/c\"", &limit]);
    assert!(cluster.wait_for_event("c", "VolumeNotKept").contains(&limit));
    team.wait_until_destroyed(&volumes[2]);
    volumes[..2].iter().for_each(|volume| team.assert_has_data(volume));

    team.restore("pvc/b").succeeds();
    team.restore("--discard").succeeds_with(&[&volumes[0], "This cannot be undone."]);
    team.wait_until_destroyed(&volumes[0]);
    team.assert_has_data(&volumes[1]);
    team.restore(&format!("pv/{} --discard", volumes[1])).succeeds();
    team.wait_until_destroyed(&volumes[1]);
}

fn patching_retain(cluster: &Cluster) {
    let team = Team::new(cluster, "patching");
    let volume = team.create_and_delete("data");
    team.let_time_pass(&volume, "released", 0);
    let keep = format!("storage-gate restore pv/{volume} --keep");
    let patch = format!("kubectl patch pv {volume} -p 'spec: {{persistentVolumeReclaimPolicy: Retain}}'");
    team.shell(&patch).succeeds_with(&[
        "(no change)",
        "deletes it at 20",
        "Setting Retain does not change that",
        &keep,
    ]);
    team.shell(&format!("{keep} --yes")).succeeds();
    team.wait_until_unmarked(&volume, "Retain");
    assert_eq!(team.shell(&patch).succeeds().stderr, "");
}

fn deleting_the_volume(cluster: &Cluster) {
    let team = Team::new(cluster, "leak");
    let volume = team.create_and_delete("data");
    eventually("the provisioner has let go", || !team.volume(&volume).to_string().contains(FINALIZER));
    let handle = format!("its handle is \"{volume}\"");
    team.shell(&format!("kubectl delete pv {volume}")).succeeds_with(&["does not delete its disk", &handle]);
    team.wait_until_gone(&volume);
    team.assert_has_data(&volume);
}

fn larger_claim(cluster: &Cluster) {
    let team = Team::new(cluster, "larger");
    let volume = team.create_and_delete("data");
    team.restore("pvc/data").succeeds_with(&["if it asks for at most 1Gi"]);
    let unfit = "it has 1Gi, less than the 2Gi requested";
    cluster.apply(team.claim("data", "2Gi")).succeeds_with(&["[volume-cannot-bind]", unfit, "a new, empty volume"]);
    assert_ne!(cluster.volume_of(team.namespace, "data"), volume);
    team.follow(&team.restore("pvc/data").succeeds_with(&["does not fit its old PV", unfit]));
    team.assert_is_back("data", &volume);
}

fn by_hand(cluster: &Cluster) {
    let (team, api) = (Team::new(cluster, "by-hand"), cluster.api());
    let volume = team.create_and_delete("data");
    // A copy has the same disk, and the same mark with a period that is over.
    let mark = team.mark(&volume).with(json!({"state": "released", "since": 1}));
    let metadata =
        json!({"name": "copy", "uid": null, "resourceVersion": null, "annotations": {KEPT: mark.to_string()}});
    api.create(&team.volume(&volume).with(json!({"metadata": metadata}))).succeeds();
    team.wait_until_unmarked("copy", "Retain");

    api.patch(&objects::volume(&volume), &json!({"spec": {"claimRef": {"uid": null, "name": "mine"}}})).succeeds();
    api.create(&team.claim("mine", "1Gi").with(json!({"spec": {"volumeName": volume}}))).succeeds();
    assert_eq!(cluster.volume_of(team.namespace, "mine"), volume);
    team.wait_until_unmarked(&volume, "Retain");
    team.assert_has_data(&volume);
}

/// The PVC's deletion takes a while, as it does while its pod is stopping.
fn slow_to_go(cluster: &Cluster) {
    let (team, api) = (Team::new(cluster, "slow"), cluster.api());
    let (volume, claim) = (team.create("data"), team.claim("data", ""));
    api.patch(&claim, &json!({"metadata": {"finalizers": ["example.com/slow"]}})).succeeds();
    api.delete(&claim).succeeds();
    team.restore("--dry-run")
        .succeeds_with(&["1. Wait until the deletion of the PersistentVolumeClaim \"slow/data\" has finished"]);
    std::thread::scope(|scope| {
        let restoring = scope.spawn(|| team.restore("--create"));
        team.let_time_pass(&volume, "deleting", 0);
        api.patch(&claim, &json!({"metadata": {"finalizers": null}})).succeeds();
        restoring.join().unwrap().succeeds();
    });
    team.assert_is_back("data", &volume);
}

/// Another webhook refuses the deletion after storage-gate has marked the PV.
fn survivor(cluster: &Cluster) {
    let (team, api, closed) = (Team::new(cluster, "survivor"), cluster.api(), Port::reserve());
    let volume = team.create("data");
    api.create(&objects::stateful_set(team.namespace, "db")).succeeds();
    let grown = team.fill("data-db-0");
    let refusing = json!({
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": "ValidatingWebhookConfiguration",
        "metadata": {"name": "refusing"},
        "webhooks": [{
            "name": "refusing.example.com",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "clientConfig": {"url": format!("https://{closed}")},
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": team.namespace}},
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["persistentvolumeclaims"], "operations": ["DELETE"]}],
        }],
    });
    api.create(&refusing).succeeds();
    eventually("the other webhook refuses", || !api.dry_run().delete(&team.claim("data", "")).success());
    team.run("kubectl delete pvc data data-db-0").fails_with(&["refusing.example.com"]);

    team.let_time_pass(&volume, "deleting", 200);
    // Each new attempt starts the five minutes again.
    let first = team.mark(&volume)["since"].as_i64();
    team.run("kubectl delete pvc data").fails_with(&["refusing.example.com"]);
    assert!(team.mark(&volume)["since"].as_i64().is_none_or(|since| Some(since) >= first.map(|first| first + 200)));
    team.let_time_pass(&volume, "deleting", 301);
    team.assert_is_back("data", &volume);

    // `grow` must not rely on a Retain that storage-gate is about to set back to Delete.
    team.let_time_pass(&grown, "deleting", 0);
    team.run("storage-gate grow statefulset/db 2Gi --yes").succeeds_with(&[&format!("\"{grown}\" to Retain")]);
    assert!(team.mark(&grown).is_null());
    assert_eq!(team.volume(&grown).text("/spec/persistentVolumeReclaimPolicy"), "Delete");
}
