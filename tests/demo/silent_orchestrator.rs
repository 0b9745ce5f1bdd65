use crate::stage::{Story, conclude, run, say, scene};
use rig::{Cluster, Kubernetes, objects};

pub const STORY: Story = Story {
    name: "silent-orchestrator",
    title: "The silent orchestrator: Helm fails, and nobody keeps the error",
    tell,
};

fn tell() {
    say("An orchestrator installs a database and then a portal, each with JSON overrides. The only StorageClass, \
         nfs-client, is not the default.");
    let cluster = Cluster::builder(Kubernetes::V1_34).controllers().start();
    cluster.api().create(&objects::class("nfs-client")).succeeds();
    run(&cluster, "tail -n +1 orchestrator/*").succeeds();
    without_the_gate(&cluster);
    with_the_gate(&cluster);
}

fn without_the_gate(cluster: &Cluster) {
    scene("Without storage-gate");
    run(cluster, "orchestrator/deploy.sh without 3s").succeeds();
    run(cluster, "helm list -n without").succeeds_with(&["deployed", "failed"]);
    say("One release reports deployed but cannot run. The other failed, and the orchestrator discarded Helm's error. \
         `doctor` finds both causes:");
    run(cluster, "storage-gate doctor -n without").fails_with(&["error[class-not-found]", "error[no-default-class]"]);
}

fn with_the_gate(cluster: &Cluster) {
    scene("With storage-gate");
    let _gate = cluster.gate().through_service().arg("--hold=10s").start();
    say(
        "storage-gate makes Helm retry the portal's PVC for ten seconds, in case someone creates a default class. Then \
         it denies the PVC.",
    );
    run(cluster, "orchestrator/deploy.sh with 5m").succeeds();
    cluster.wait_for_event("portal-data", "Held");
    say("The orchestrator discarded that error too, but storage-gate recorded it in an Event:");
    run(cluster, "storage-gate doctor -n with").fails_with(&["error[helm-release-failed]", "[no-default-class]"]);

    say("`--fix` runs the repairs. Then we install the failed release again, as the advice says:");
    run(cluster, "storage-gate doctor -n with --fix --yes | sed -n '/^Steps/,$p'").succeeds_with(&["Done."]);
    run(cluster, "helm upgrade --install portal charts/component -n with -f orchestrator/portal.json | head -1")
        .succeeds_with(&["has been upgraded"]);
    for claim in ["database-data", "portal-data"] {
        cluster.wait_until_bound("with", claim);
    }
    run(cluster, "storage-gate doctor -n with").succeeds_with(&["Nothing is stuck."]);
    conclude("Both releases run, and nobody had to read the orchestrator's log.");
}
