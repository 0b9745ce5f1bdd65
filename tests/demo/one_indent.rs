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
    say("A team on EKS wants to keep its database's disk if the PVC is deleted. The last line of its StorageClass \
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
    say("Kubernetes accepts the class. But the reclaim policy is Delete, and the EBS driver would reject the extra \
         parameter. Even if you find the cause, Kubernetes rejects the fix:");
    run(cluster, APPLY_FIXED).fails_with(&["is invalid", "parameters"]);
    say("There is a second mistake. The PVC is a raw Block device, but the Deployment mounts \
         it as a filesystem. You see no error until a kubelet tries to mount it.");
    assert_eq!(run(cluster, APPLY_DATABASE).succeeds().stderr, "");
}

fn with_the_gate(cluster: &Cluster) {
    let _gate = start_gate(cluster);
    run(cluster, APPLY_INDENTED).fails_with(&["[misplaced-field]", "reclaimPolicy: Retain"]);
    run(cluster, APPLY_FIXED).succeeds();
    run(cluster, "kubectl get storageclass gp2-retain").succeeds_with(&["Retain"]);
    say("The second mistake is only a warning, because the next object that you apply could fix it:");
    run(cluster, &format!("{APPLY_DATABASE} -n with")).succeeds_with(&["[volume-mode-mismatch]"]);
    conclude("storage-gate reported both mistakes at `kubectl apply`, each with its fix.");
}
