//! Runs `grow` with a fault or an interruption at each request in turn, and then again undisturbed.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use serde_json::{Value, json};

use super::app::{App, POLICIES, REPLICAS};
use super::relay::{FAULTS, Fault, Relay, Trouble};
use rig::objects::{self, With};
use rig::{Cluster, Fields, Output, eventually};

/// `grow` patches each replica's PVC and PV before it deletes the StatefulSet.
const DELETION: usize = 2 * REPLICAS;
/// Then `grow` creates the StatefulSet, restores the field managers, and patches the PVs again.
const WRITES: usize = DELETION + 3 + REPLICAS;

fn grow(app: &App<'_>, relay: &Relay<'_>, size: &str, trouble: Trouble<'_>) -> (Output, bool) {
    relay.run(&["grow", "statefulset/db", size, "-n", &app.namespace, "--yes", "--recreate"], trouble)
}

/// Runs `grow` again, and asserts that the result is the same as after an undisturbed run.
#[track_caller]
fn finish(app: &App<'_>, relay: &Relay<'_>, size: &str) -> Output {
    let output = grow(app, relay, size, Trouble::None).0.succeeds();
    app.settle();
    assert_eq!((&*app.template_size(), relay.saved_actions()), (size, 0), "{}", output.text());
    assert!(app.claim_sizes().iter().all(|own| own == size), "{}", output.text());
    assert!(app.set().items("/metadata/managedFields").iter().all(|entry| entry["manager"] != "storage-gate"));
    output
}

pub fn grow_meets(fault: Fault, seed: u64, cluster: &Cluster) {
    let policy = fastrand::Rng::with_seed(seed).choice(POLICIES).unwrap();
    let app = App::new(cluster, &format!("{fault:?}").to_lowercase(), policy).install(json!({}));
    let (relay, before, mut gigabytes) = (Relay::new(cluster), app.pods_and_claims(), 2);
    for at in 0.. {
        let size = format!("{gigabytes}Gi");
        let (output, has_struck) = grow(&app, &relay, &size, Trouble::Fault(fault, at));
        let is_gone = app.set()["metadata"]["uid"].is_null();
        for volume in app.claims().iter().map(|claim| app.volume_of(claim)) {
            let is_retained = volume["spec"]["persistentVolumeReclaimPolicy"] == "Retain";
            assert!(is_retained || !is_gone, "{fault:?} at {at} left no StatefulSet and {volume}");
            let is_named =
                output.stdout.lines().any(|line| line.contains(volume.name()) && line.contains(" at Retain"));
            assert!(!is_retained || is_named || output.code.is_none(), "{fault:?} at {at}:\n{}", output.text());
        }
        // Most early faults change nothing, so the next fault can start from the same state.
        if has_struck && app.claim_sizes().iter().all(|own| *own != size) {
            assert!(!output.success(), "{fault:?} at {at}:\n{}", output.text());
            continue;
        }
        finish(&app, &relay, &size);
        assert_eq!(app.pods_and_claims(), before, "{fault:?} at {at}");
        app.assert_policies_are_back();
        gigabytes += 1;
        if !has_struck {
            return assert!(at >= WRITES, "{fault:?} struck only {at} times");
        }
    }
}

/// The manifest leaves `replicas` out, so an apply while the StatefulSet is gone brings it back with one replica.
pub fn grow_meets_an_apply_at_every_write(seed: u64, cluster: &Cluster) {
    let (relay, mut random, mut retained) = (Relay::new(cluster), fastrand::Rng::with_seed(seed), 0);
    let in_the_gap = POLICIES.into_iter().flat_map(|policy| ["1Gi", "2Gi"].map(|size| (DELETION + 1, policy, size)));
    let elsewhere =
        (0..WRITES).map(|at| (at, random.choice(POLICIES).unwrap(), random.choice(["1Gi", "2Gi"]).unwrap()));
    for (number, (at, policy, size)) in in_the_gap.chain(elsewhere).enumerate() {
        let app = App::new(cluster, &format!("applied-{number}"), policy).install(json!({}));
        let claims = app.claims();
        let apply = || drop(cluster.api().apply(&app.manifest(size)));
        let (first, has_struck) = grow(&app, &relay, "2Gi", Trouble::Meddle(&apply, at));
        assert!(has_struck, "{}", first.text());
        app.settle();
        let said = first.text() + &finish(&app, &relay, "2Gi").text();
        let alive = app.uids(&["persistentvolumeclaims"]);
        for claim in &claims {
            let (volume, is_alive) =
                (app.volume_of(claim), alive.get(claim.name()).is_some_and(|uid| *uid == claim.text("/metadata/uid")));
            let is_named = said.contains(&format!("{:?} stays at Retain", volume.name()));
            let policy = volume.text("/spec/persistentVolumeReclaimPolicy");
            // The controller may spare a PVC that it was about to delete, when its cache is behind.
            let was_in_danger = at == DELETION + 1 && app.policy[1] == "Delete" && claim.name() != "data-db-0";
            let expected = if !is_alive || (was_in_danger && is_named) { ("Retain", true) } else { ("Delete", false) };
            assert_eq!((policy, is_named), expected, "{}:\n{said}", app.namespace);
            retained += usize::from(!is_alive);
        }
    }
    assert!(retained > 0, "no PVC was deleted, so the danger was not met");
}

pub fn grow_meets_other_changes(seed: u64, cluster: &Cluster) {
    let (api, relay, mut random) = (cluster.api(), Relay::new(cluster), fastrand::Rng::with_seed(seed));
    let app = App::new(cluster, "changed", random.choice(POLICIES).unwrap()).install(json!({}));
    let mut sizes = (2..).map(|gigabytes| format!("{gigabytes}Gi"));
    let before = app.pods_and_claims();
    // The PV that is set to Retain first.
    let volume = app.claims().iter().map(|claim| app.volume_of(claim)).min_by(|a, b| a.name().cmp(b.name())).unwrap();
    for at in 0..WRITES {
        // An edit of the StatefulSet is never undone, and `grow` notices if someone sets a PV back to Delete.
        let (size, has_landed) = (sizes.next().unwrap(), AtomicBool::new(false));
        let edit = || {
            has_landed
                .store(api.patch(&app.manifest(""), &json!({"metadata": {"labels": {"size": size}}})).success(), SeqCst)
        };
        grow(&app, &relay, &size, Trouble::Meddle(&edit, at));
        finish(&app, &relay, &size);
        assert_eq!(app.set()["metadata"]["labels"]["size"] == size, has_landed.load(SeqCst), "at {at}");

        let size = sizes.next().unwrap();
        let unretain =
            || drop(api.patch(&volume, &json!({"spec": {"persistentVolumeReclaimPolicy": "Delete"}})).succeeds());
        let output = grow(&app, &relay, &size, Trouble::Meddle(&unretain, at)).0;
        if (REPLICAS + 1..DELETION).contains(&at) {
            output.fails_with(&["has changed since the steps were worked out"]);
        }
        finish(&app, &relay, &size);

        // Ctrl-C leaves nothing half done.
        let size = sizes.next().unwrap();
        grow(&app, &relay, &size, Trouble::CtrlC(at));
        assert!(relay.saved_actions() == 0 && app.set()["metadata"]["uid"].is_string(), "at {at}");
        app.assert_policies_are_back();
        finish(&app, &relay, &size);
        assert_eq!(app.pods_and_claims(), before, "at {at}");
    }

    // A replica that is added between the plan and the deletion is not left out.
    let size = sizes.next().unwrap();
    let scale_up = || {
        app.scale(REPLICAS + 1);
        app.settle();
    };
    grow(&app, &relay, &size, Trouble::Meddle(&scale_up, random.usize(..=DELETION)))
        .0
        .fails_with(&["has changed since"]);
    app.assert_policies_are_back();
    finish(&app, &relay, &size);
    assert_eq!(app.set()["spec"]["replicas"], REPLICAS + 1);

    // Much later, the app has been deleted. `grow` does not create it again, and its PVs stay.
    let (size, claims) = (sizes.next().unwrap(), app.claims());
    grow(&app, &relay, &size, Trouble::Fault(Fault::KilledBefore, 2 * claims.len() + 1));
    for plural in ["pods", "persistentvolumeclaims"] {
        api.send("DELETE", &format!("/api/v1/namespaces/changed/{plural}"), "application/json", None).succeeds();
    }
    eventually("the PVCs are gone", || app.claims().is_empty());
    let output =
        grow(&app, &relay, &size, Trouble::None).0.fails_with(&["is not created again", "there is no StatefulSet"]);
    for volume in claims.iter().map(|claim| app.volume_of(claim)) {
        assert_eq!(volume["spec"]["persistentVolumeReclaimPolicy"], "Retain");
        assert!(output.stdout.contains(&format!("{:?} stays at Retain", volume.name())), "{}", output.text());
    }
}

pub fn a_claim_grows_whatever_fails(cluster: &Cluster) {
    let (api, relay, claim) = (cluster.api(), Relay::new(cluster), objects::claim("default", "uploads"));
    api.apply(&claim).succeeds();
    let uid = cluster.wait_until_bound("default", "uploads")["metadata"]["uid"].take();
    let request = |size: &str| json!({"spec": {"resources": {"requests": {"storage": size}}}});
    let has = |size: &str| {
        let stored = api.read(&claim).succeeds();
        assert_eq!(stored.clone().with(request(size)).with(json!({"metadata": {"uid": uid}})), stored);
        assert!(stored.items("/metadata/managedFields").iter().all(|entry| entry["manager"] != "storage-gate"));
    };
    let mut sizes = (2..).map(|gigabytes| format!("{gigabytes}Gi"));
    for fault in FAULTS {
        for (at, size) in (0..).zip(sizes.by_ref()) {
            let args = ["grow", "pvc/uploads", &size, "--yes"];
            let has_struck = relay.run(&args, Trouble::Fault(fault, at)).1;
            relay.run(&args, Trouble::None).0.succeeds();
            has(&size);
            if !has_struck {
                break;
            }
        }
    }
    // From Kubernetes 1.32 the server would let us lower a larger size that someone else requested.
    let larger = || drop::<Value>(api.patch(&claim, &request("900Gi")).succeeds());
    relay
        .run(&["grow", "pvc/uploads", "800Gi", "--yes"], Trouble::Meddle(&larger, 0))
        .0
        .fails_with(&["someone else has changed"]);
    has("900Gi");
}
