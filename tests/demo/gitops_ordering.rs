use crate::stage::{Story, conclude, run, say, scene, start_gate};
use rig::{Cluster, Kubernetes, flux};

pub const STORY: Story = Story {
    name: "gitops-ordering",
    title: "GitOps ordering: sixteen objects are not ready, and four of them matter",
    tell,
};

const LIST: &str = "kubectl get helmreleases,kustomizations -A \
    -o 'custom-columns=KIND:.kind,NAME:.metadata.name,REASON:.status.conditions[?(@.type==\"Ready\")].reason'";

fn tell() {
    say("A platform team moves to a new version of its base repository. No Flux controller runs in this demo. The \
         objects are real, and the demo sets their conditions with the wording from Flux's source code.");
    let cluster = Cluster::start(Kubernetes::V1_34);
    flux::install(&cluster);
    without_the_gate(&cluster);
    before_the_merge(&cluster);
    with_the_gate(&cluster);
}

fn without_the_gate(cluster: &Cluster) {
    scene("Without storage-gate");
    flux::create_stuck_platform(cluster);
    run(cluster, LIST).succeeds_with(&["DependencyNotReady"]);
    say(
        "Most of these objects only wait for another object. `doctor` follows each chain to its root cause, and needs \
         nothing installed in the cluster:",
    );
    run(cluster, "storage-gate doctor").fails_with(&[
        "error[missing-crd]",
        "error[missing-path]",
        "error[missing-namespace]",
        "error[values-error]",
        "4 problems, affecting 16 objects",
    ]);
}

fn before_the_merge(cluster: &Cluster) {
    scene("With storage-gate check, before the merge");
    say("The mistakes are in the repository already. `check --flux` builds the repository as Flux will, with a \
         checkout of the base at its new tag. It needs no cluster:");
    let check = "cd platform/fleet && storage-gate check --flux --root . --source flux-system/base=../base-v2 clusters/production";
    run(cluster, check).fails_with(&[
        "error[missing-path]",
        "warning[crd-never-applied]",
        "warning[missing-namespace]",
        "warning[missing-dependency]",
    ]);
}

fn with_the_gate(cluster: &Cluster) {
    let _gate = start_gate(cluster);
    say("The next release names a namespace that does not exist and a misspelt dependency. Someone could still \
         create both, so storage-gate admits the release with warnings:");
    run(cluster, "kubectl apply -f billing-release.yaml")
        .succeeds_with(&["[missing-namespace]", "[missing-dependency]"]);
    say("When Flux applies an object, nobody sees the warning. So storage-gate also records an Event:");
    cluster.wait_for_event("billing", "AdmittedWithWarning");
    run(cluster, "kubectl get events -n platform -o custom-columns=REASON:.reason,OBJECT:.involvedObject.name")
        .succeeds_with(&["AdmittedWithWarning"]);
    conclude("`doctor` shows the root causes. `check` or the webhook reports the next mistake.");
}
