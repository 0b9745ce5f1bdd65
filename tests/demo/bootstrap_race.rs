use std::thread;

use crate::stage::{Story, conclude, run, run_unseen, say, scene, show_command, show_output, start_gate};
use rig::{Cluster, Kubernetes, eventually, objects};

pub const STORY: Story = Story {
    name: "bootstrap-race",
    title: "The bootstrap race: a chart arrives before the default StorageClass",
    tell,
};

const CLAIMS: [&str; 2] = ["blog-uploads", "data-blog-db-0"];
const CREATE_DEFAULT: &str = "kubectl apply -f kublr-system.yaml";

fn tell() {
    say("A new Kubernetes 1.24 cluster installs its packages side by side. One is a blog, with a \
         claim and a StatefulSet that name no class. Another brings the default class, a moment too late.");
    let cluster = Cluster::builder(Kubernetes::V1_24).controllers().start();
    without_the_gate(&cluster);
    cluster.api().delete(&objects::class("kublr-system")).succeeds();
    with_the_gate(&cluster);
}

fn without_the_gate(cluster: &Cluster) {
    scene("Without storage-gate");
    run(cluster, "helm install blog charts/blog -n without --create-namespace").succeeds();
    let stored = |name| cluster.api().read(&objects::claim("without", name));
    eventually("both claims exist", || CLAIMS.iter().all(|name| stored(name).success()));
    run(cluster, CREATE_DEFAULT).succeeds();
    run(cluster, "kubectl get pvc -n without").succeeds_with(&["Pending"]);
    assert!(CLAIMS.iter().all(|name| stored(name).json()["spec"]["storageClassName"].is_null()));

    say("Helm reported success, and both claims will be Pending for good. They cannot even be mended:");
    let mend =
        r#"kubectl patch pvc blog-uploads -n without -p '{"spec":{"storageClassName":"kublr-system"}}' 2>&1 | head -1"#;
    run(cluster, mend).succeeds_with(&["immutable"]);
}

fn with_the_gate(cluster: &Cluster) {
    let _gate = start_gate(cluster);
    say("The default class is gone again. A person at a terminal is told at once:");
    run(cluster, "helm template notes charts/blog -s templates/uploads.yaml | kubectl apply -f -")
        .fails_with(&["[no-default-class]", "Fix:"]);

    say("Helm is made to wait instead.");
    let install = "helm install blog charts/blog -n with --create-namespace";
    show_command(&format!("{install} &"));
    thread::scope(|scope| {
        let helm = scope.spawn(|| run_unseen(cluster, install));
        cluster.wait_for_event(CLAIMS[0], "Held");
        run(cluster, "kubectl get events -n with -o custom-columns=REASON:.reason,OBJECT:.involvedObject.name")
            .succeeds_with(&["Held"]);
        run(cluster, CREATE_DEFAULT).succeeds();
        say("The class has arrived, and the same helm command carries on:");
        show_output(helm.join().unwrap()).succeeds();
    });
    for name in CLAIMS {
        cluster.wait_until_bound("with", name);
    }
    run(cluster, "kubectl get pvc -n with").succeeds();
    conclude("Both claims are Bound, with no change to the chart or to the order of installation.");
}
