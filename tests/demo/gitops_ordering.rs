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
    say("A platform team moves to a new version of its base repository. No Flux controller runs in this demo: the \
         objects are real, and their conditions are set as Flux's source words them.");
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
    say("Each of these points at another, and someone has to walk the chain. `doctor` does, with nothing installed:");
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
    say(
        "The mistakes are in the repository already. `check --flux` builds it as Flux will, with a checkout of the base at \
         its new tag, and needs no cluster:",
    );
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
    say(
        "The next release has a namespace that nobody made and a misspelt dependency. Both could still arrive, so it is \
         admitted, with warnings:",
    );
    run(cluster, "kubectl apply -f billing-release.yaml")
        .succeeds_with(&["[missing-namespace]", "[missing-dependency]"]);
    say("Under Flux nobody sees a warning, so it is an Event too:");
    cluster.wait_for_event("billing", "AdmittedWithWarning");
    run(cluster, "kubectl get events -n platform -o custom-columns=REASON:.reason,OBJECT:.involvedObject.name")
        .succeeds_with(&["AdmittedWithWarning"]);
    conclude(
        "A stuck chain reads as its root causes, and the next mistake is named in the repository or when it is applied.",
    );
}
