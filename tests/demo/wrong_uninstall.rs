use crate::stage::{Story, conclude, run, run_unseen, say, scene};
use rig::{Cluster, Driver, Kubernetes, PROVISIONER, eventually, objects};

pub const STORY: Story =
    Story { name: "wrong-uninstall", title: "The wrong uninstall: a deletion that is undone", tell };

const INSTALL: &str = "helm install notes charts/notes | head -1";
const UNINSTALL: &str = "helm uninstall notes";
pub const CONTENT: &str = "three years of meeting notes";

fn tell() {
    say("Someone uninstalls the wrong release. The controllers are real. The nodes and the disks are stand-ins.");
    let cluster = Cluster::builder(Kubernetes::V1_34).nodes([Driver::new(PROVISIONER)]).start();
    cluster.api().create(&objects::default_class("standard")).succeeds();

    scene("Without storage-gate");
    let volume = install(&cluster);
    run(&cluster, UNINSTALL).succeeds();
    eventually("the disk is gone", || cluster.disks.read(&volume).is_none());
    run(&cluster, "kubectl get pv").succeeds_with(&["No resources found"]);
    say("The disk is deleted, and there was no warning.");

    scene("With storage-gate and keepDeleted: 7d");
    let _gate = cluster.gate().through_service().keep_deleted("7d").start();
    let volume = install(&cluster);
    run(&cluster, UNINSTALL).succeeds_with(&["storage-gate keeps the data"]);
    say(
        "The PVC is deleted, but storage-gate keeps its PV. It keeps a new PV like this one for an hour, and an older \
         PV for up to seven days:",
    );
    run_unseen(&cluster, "kubectl wait --for=delete pvc/notes").succeeds();
    run(&cluster, "storage-gate volumes --unused").succeeds_with(&["kept until"]);
    run(&cluster, "storage-gate restore -n default --yes").succeeds_with(&["Done."]);
    run(&cluster, INSTALL).succeeds();
    let content = cluster.disks.read(&cluster.volume_of("default", "notes"));
    run(&cluster, "kubectl get pvc notes").succeeds_with(&["Bound", &volume]);
    assert_eq!(content.as_deref(), Some(CONTENT), "the data is not back");
    conclude(&format!("The app has its old disk, which still contains \"{CONTENT}\"."));
}

/// Returns the name of the app's PV.
pub fn install(cluster: &Cluster) -> String {
    run(cluster, INSTALL).succeeds();
    let volume = cluster.volume_of("default", "notes");
    cluster.disks.write(&volume, CONTENT);
    say(&format!("The app writes \"{CONTENT}\" to the PV {volume}."));
    volume
}
