use serde_json::json;

use crate::stage::{Story, conclude, run, run_unseen, say, scene, start_gate};
use rig::objects::{self, With};
use rig::{Cluster, Driver, Kubernetes, PROVISIONER, eventually};

pub const STORY: Story =
    Story { name: "two-upgrades", title: "Two upgrades: a disk that cannot grow, and a rollout that hangs", tell };

const GROW: &str = "helm upgrade blog charts/blog --set databaseSize=20Gi";
const DATABASE_POD: &str = "kubectl get pod blog-db-0 -o jsonpath={.metadata.uid}";

fn tell() {
    say("A blog's database needs a larger disk, and a wiki has a new version. The scheduler and the controllers are \
         real. The five nodes, their kubelets and the disks are stand-ins.");
    let cluster = Cluster::builder(Kubernetes::V1_34).nodes([Driver::new(PROVISIONER)]).start();
    cluster.api().create(&objects::default_class("standard").with(json!({"allowVolumeExpansion": true}))).succeeds();
    run_unseen(&cluster, "helm install blog charts/blog && kubectl apply -f wiki.yaml").succeeds();
    run_unseen(&cluster, "kubectl rollout status --timeout=2m statefulset/blog-db deployment/wiki").succeeds();
    without_the_gate(&cluster);
    with_the_gate(&cluster);
}

fn without_the_gate(cluster: &Cluster) {
    scene("Without storage-gate");
    run(cluster, GROW).fails_with(&["updates to statefulset spec"]);
    say("The error does not name the field or a fix. Kubernetes accepts the wiki's upgrade, but it never finishes:");
    run(cluster, "kubectl set image deployment/wiki wiki=wiki:2").succeeds();
    eventually("the new pod cannot get the disk", || {
        let seen = run_unseen(cluster, "kubectl get events,pods").stdout;
        seen.contains("Multi-Attach") && seen.contains("ContainerCreating")
    });
    run(cluster, "kubectl get pods -l app=wiki").succeeds_with(&["Running", "ContainerCreating"]);
    say("The old pod keeps the disk until the new pod is ready, and the new pod waits for the disk. `doctor` \
         explains both upgrades:");
    run(cluster, "storage-gate doctor").fails_with(&[
        "error[rollout-deadlock]",
        "maxSurge: 0",
        "error[change-refused]",
    ]);

    say("With that strategy, the rollout finishes:");
    let strategy = r#"{"spec":{"strategy":{"rollingUpdate":{"maxSurge":0,"maxUnavailable":1}}}}"#;
    run(cluster, &format!("kubectl patch deployment wiki -p '{strategy}'")).succeeds();
    run(cluster, "kubectl rollout status deployment/wiki --timeout=2m | tail -1").succeeds_with(&["rolled out"]);
}

fn with_the_gate(cluster: &Cluster) {
    let _gate = start_gate(cluster);
    say("The next team that installs the wiki gets a warning before its first upgrade:");
    cluster.create_namespace("docs");
    run(cluster, "kubectl apply -n docs -f wiki.yaml").succeeds_with(&["[rollout-deadlock]", "maxSurge: 0"]);

    say("Kubernetes still rejects the larger disk, but storage-gate adds the command that works:");
    let pod = run_unseen(cluster, DATABASE_POD).succeeds().stdout;
    let grow = "storage-gate grow statefulset/blog-db 20Gi -n default";
    run(cluster, GROW).fails_with(&["[statefulset-change-refused]", grow]);
    run(cluster, &format!("{grow} --yes")).succeeds_with(&["Done."]);
    run(cluster, &format!("{GROW} | head -1")).succeeds_with(&["has been upgraded"]);
    run(cluster, "kubectl get pvc data-blog-db-0").succeeds_with(&["20Gi"]);
    assert_eq!(run_unseen(cluster, DATABASE_POD).succeeds().stdout, pod, "the database was restarted");
    conclude("The disk grew without a database restart, and `kubectl apply` warned about the rollout.");
}
