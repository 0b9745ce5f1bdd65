use crate::stage::{Story, conclude, run, run_unseen, say, scene};
use crate::wrong_uninstall::{CONTENT, install};
use rig::{Cluster, Driver, Kubernetes, PROVISIONER, eventually, objects};

pub const STORY: Story =
    Story { name: "harmless-rename", title: "The harmless rename: a deletion that `plan` stops", tell };

const RENAME: &str = "--set fullnameOverride=minutes";

fn tell() {
    say("Someone gives a release a nicer name. The controllers are real. The nodes and the disks are stand-ins.");
    let cluster = Cluster::builder(Kubernetes::V1_34).nodes([Driver::new(PROVISIONER)]).start();
    cluster.api().create(&objects::default_class("standard")).succeeds();

    scene("Without storage-gate");
    let volume = install(&cluster);
    run(&cluster, &format!("helm upgrade notes charts/notes {RENAME} | head -1")).succeeds_with(&["has been upgraded"]);
    eventually("the disk is gone", || cluster.disks.read(&volume).is_none());
    cluster.wait_until_bound("default", "minutes");
    run(&cluster, "kubectl get pvc").succeeds_with(&["minutes"]);
    say("Helm reports success. But it has deleted the old PVC and its disk, and the app runs on an empty disk.");
    run_unseen(&cluster, "helm uninstall notes").succeeds();

    scene("With storage-gate plan before the upgrade");
    let volume = install(&cluster);
    let plan = format!("storage-gate plan --release notes --chart charts/notes {RENAME}");
    run(&cluster, &format!("{plan} && helm upgrade notes charts/notes {RENAME}")).fails_with(&[
        "delete   default/notes",
        "The data is lost",
        "1 failing row",
    ]);
    run(&cluster, "kubectl get pvc notes").succeeds_with(&["Bound", &volume]);
    assert_eq!(cluster.disks.read(&volume).as_deref(), Some(CONTENT), "the data is gone");
    conclude(&format!("The upgrade did not run, and the disk still contains \"{CONTENT}\"."));
}
