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
    say("A new Kubernetes 1.24 cluster installs its packages side by side. One package is a blog, with a \
         PVC and a StatefulSet that name no StorageClass. Another package creates the default class just too late.");
    let cluster = Cluster::builder(Kubernetes::V1_24).controllers().start();
    without_the_gate(&cluster);
    cluster.api().delete(&objects::class("kublr-system")).succeeds();
    with_the_gate(&cluster);
}

fn without_the_gate(cluster: &Cluster) {
    scene("Without storage-gate");
    run(cluster, "helm install blog charts/blog -n without --create-namespace").succeeds();
    let stored = |name| cluster.api().read(&objects::claim("without", name));
    eventually("both PVCs exist", || CLAIMS.iter().all(|name| stored(name).success()));
    run(cluster, CREATE_DEFAULT).succeeds();
    run(cluster, "kubectl get pvc -n without").succeeds_with(&["Pending"]);
    assert!(CLAIMS.iter().all(|name| stored(name).json()["spec"]["storageClassName"].is_null()));

    say("Helm reported success, but both PVCs will stay Pending forever. You cannot even edit them to add the class:");
    let patch =
        r#"kubectl patch pvc blog-uploads -n without -p '{"spec":{"storageClassName":"kublr-system"}}' 2>&1 | head -1"#;
    run(cluster, patch).succeeds_with(&["immutable"]);
}

fn with_the_gate(cluster: &Cluster) {
    let _gate = start_gate(cluster);
    say("We have deleted the default class again. If you use kubectl, storage-gate denies the PVC at once:");
    run(cluster, "helm template notes charts/blog -s templates/uploads.yaml | kubectl apply -f -")
        .fails_with(&["[no-default-class]", "Fix:"]);

    say("If you use Helm, storage-gate holds the PVC: it makes Helm retry until a default class exists.");
    let install = "helm install blog charts/blog -n with --create-namespace";
    show_command(&format!("{install} &"));
    thread::scope(|scope| {
        let helm = scope.spawn(|| run_unseen(cluster, install));
        cluster.wait_for_event(CLAIMS[0], "Held");
        run(cluster, "kubectl get events -n with -o custom-columns=REASON:.reason,OBJECT:.involvedObject.name")
            .succeeds_with(&["Held"]);
        run(cluster, CREATE_DEFAULT).succeeds();
        say("The default class now exists, and the same helm command continues:");
        show_output(helm.join().unwrap()).succeeds();
    });
    for name in CLAIMS {
        cluster.wait_until_bound("with", name);
    }
    run(cluster, "kubectl get pvc -n with").succeeds();
    conclude("Both PVCs are Bound, with no change to the chart or to the order of installation.");
}
