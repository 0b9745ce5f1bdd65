use crate::stage::{Story, conclude, run, run_unseen, say, scene, start_gate};
use rig::{Cluster, Kubernetes, objects};

pub const STORY: Story = Story {
    name: "one-indent",
    title: "One indent: a StorageClass that Kubernetes accepts and that cannot work",
    tell,
};

const APPLY_INDENTED: &str = "kubectl apply -f one-indent/class-indented.yaml";
const APPLY_FIXED: &str = "kubectl apply -f one-indent/class-mended.yaml";
const APPLY_DATABASE: &str = "kubectl apply -f one-indent/mongodb.yaml";

fn tell() {
    say("A team on EKS wants its database's disk to outlive the claim. The last line of their class \
         is indented two spaces too far.");
    let cluster = Cluster::start(Kubernetes::V1_34);
    cluster.api().create(&objects::csi_driver("ebs.csi.aws.com")).succeeds();
    run(&cluster, "cat one-indent/class-indented.yaml").succeeds();
    without_the_gate(&cluster);
    run_unseen(&cluster, "kubectl delete storageclass gp2-retain && kubectl create namespace with").succeeds();
    with_the_gate(&cluster);
}

fn without_the_gate(cluster: &Cluster) {
    scene("Without storage-gate");
    run(cluster, APPLY_INDENTED).succeeds();
    run(cluster, "kubectl get storageclass gp2-retain").succeeds_with(&["Delete"]);
    say("It is accepted, the policy in effect is Delete, and the EBS driver would refuse the stray \
         parameter. Whoever finds the cause cannot apply the cure:");
    run(cluster, APPLY_FIXED).fails_with(&["is invalid", "parameters"]);
    say("A second fault waits behind it: the claim is a raw Block device, and the Deployment mounts \
         it as a filesystem. Nothing says so until a kubelet tries.");
    assert_eq!(run(cluster, APPLY_DATABASE).succeeds().stderr, "");
}

fn with_the_gate(cluster: &Cluster) {
    let _gate = start_gate(cluster);
    run(cluster, APPLY_INDENTED).fails_with(&["[misplaced-field]", "reclaimPolicy: Retain"]);
    run(cluster, APPLY_FIXED).succeeds();
    run(cluster, "kubectl get storageclass gp2-retain").succeeds_with(&["Retain"]);
    say("The second fault is a warning, since the next object to be applied could mend it:");
    run(cluster, &format!("{APPLY_DATABASE} -n with")).succeeds_with(&["[volume-mode-mismatch]"]);
    conclude("Both faults were named at `kubectl apply`, each with its fix.");
}
