use super::rollout_deadlock::STOP_FIRST;
use crate::rules::placement::{Backing, Disk, Sharing, Users, cannot_share, sites};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "volume-not-shareable",
    summary: "Several pods use a volume that only one node, or only one pod, can use",
    severities: Severities::Warn,
    effect: Effect::PodCannotStart,
    traits: &[Trait::Latent],
    explanation: "Several replicas, a DaemonSet or two workloads use the same PVC. `check` and `doctor` also count an \
        autoscaler's `minReplicas`, and static PVs with the same `volumeHandle`. A ReadWriteOnce disk attaches to only \
        one node, so a pod that lands on another node hangs with `Multi-Attach`. Which node a pod lands on is a matter \
        of chance. Only one pod can use a ReadWriteOncePod volume. The rule does not report a ReadWriteOnce volume if \
        the driver does not attach disks, the PV also lists ReadWriteMany or ReadOnlyMany, no container mounts the \
        volume, the pods are kept together, or there is only one node. The pods of Jobs can take turns, so they do not \
        conflict with each other. If no Nodes are known, we assume that there are several.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        TEN_GI,
        DEPLOYMENT,
        "  replicas: 2 # bad\n",
        RECREATE,
        POD,
        USES_DATA,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Pods(among_own_pods), Check::Pods(with_other_workloads)];

/// For each other workload, the server must read its volumes.
const MAX_OTHERS: usize = 3;

const OWN_DISKS: &str = "Or give each pod its own disk, in a new StatefulSet of another name with volumeClaimTemplates";

fn among_own_pods(pods: &Pods<'_>, _: &Context<'_>, out: &mut Findings<'_>) {
    let workload = pods.workload;
    let (who, run_one) = match (workload.kind, pods.at_once()) {
        (Kind::DaemonSet, _) if !pods.is_pinned() && (pods.assumes_nodes || pods.open_nodes().nth(1).is_some()) => (
            "The DaemonSet's pods".into(),
            "Give each pod its own disk with an ephemeral volumeClaimTemplate, whose data is deleted with the pod"
                .into(),
        ),
        (_, 1) => return,
        (Kind::StatefulSet, count) => (format!("{count} replicas"), format!("Run one replica. {OWN_DISKS}")),
        (_, count) => (format!("{count} replicas"), format!("Run one replica, and set {STOP_FIRST}. {OWN_DISKS}")),
    };
    for disk in pods.shared_disks().filter(|disk| cannot_share(pods, disk)) {
        let (message, fix, effect) = describe(disk, disk.sharing, &who, &run_one);
        pods.warn_of_count(disk, message, fix, out).effect(effect);
    }
}

fn with_other_workloads(pods: &Pods<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let own = pods.workload;
    let may_clash = |disk: &&Disk<'_>| disk.sharing != Sharing::Any || disk.is_confined() || disk.is_node_local();
    for disk in pods.disks().filter(|disk| disk.is_shared() || !disk.volume.is_listed()).filter(may_clash) {
        let Some(claim) = &disk.claim else { continue };
        let claims = claims_of_volume(disk, claim, cx);
        let users: Vec<_> = claims.iter().map(|id| Users::of(&id.namespace, &id.name, cx)).collect();
        let others = users.iter().flat_map(|users| users.other_than(own)).filter(|other| run_at_once(own, other));
        let mut others = others.take(MAX_OTHERS).filter_map(|other| Pods::of(other, cx));
        // A pod that does not mount the disk can keep it attached to its node, but never waits for it.
        let sharing_with = |other: &Pods<'_>| match disk.sharing {
            Sharing::OneNode if !disk.volume.is_used && !mounts_any(other, &claims) => Sharing::Any,
            sharing => sharing,
        };
        let Some(other) = others.find(|other| clash(pods, other, disk, sharing_with(other))) else { continue };
        let name = other.workload.reference();
        // The audit writes findings into the workload's namespace, so they must not name objects of another namespace.
        let is_near = same_namespace(&name.namespace, &own.metadata.namespace);
        let who = match is_near {
            true => format!("This {} and {}", own.kind, text::object(name.kind.name(), "", &name.name)),
            false => {
                format!("Through two PVs with one volumeHandle, this {} and a workload of another namespace", own.kind)
            }
        };
        let remedy = match disk.sharing {
            _ if !is_near => "Give each its own disk. First set persistentVolumeReclaimPolicy: Retain on both PVs",
            Sharing::OnePod => "Give each its own PVC",
            _ => "Keep them on one node, with podAffinity on kubernetes.io/hostname; or give each its own PVC",
        };
        let (message, fix, effect) = describe(disk, sharing_with(&other), &who, remedy);
        pods.warn_of(disk, message, fix, out).effect(effect).related.extend(is_near.then_some(name));
    }
}

/// The message, the fix and the effect.
fn describe(disk: &Disk<'_>, sharing: Sharing, who: &str, remedy: &str) -> (String, String, Effect) {
    let (limit, effect) = match sharing {
        Sharing::OnePod => ("is ReadWriteOncePod, so only one pod is scheduled", Effect::PodUnschedulable),
        Sharing::OneNode => (
            "is ReadWriteOnce and attaches to one node. A pod that lands on another node hangs with Multi-Attach",
            Effect::PodCannotStart,
        ),
        Sharing::Any => ("can be used in only one place, and they may not both run there", Effect::PodUnschedulable),
    };
    let message = format!("{who} share {}, which {limit}.", disk.name());
    let fix = format!(
        "{remedy}. To share files across nodes, use a new ReadWriteMany PVC of another name. Keep the old PVC until \
         its data is copied."
    );
    (message, fix, effect)
}

/// The PVC, and the PVCs of other static PVs with the same handle. Kubernetes attaches those PVs as one volume.
fn claims_of_volume(disk: &Disk<'_>, claim: &Arc<Claim>, cx: &Context<'_>) -> Vec<ObjectRef> {
    let mut claims = vec![ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata)];
    // The server does not cache bound PVs, and would have to list them all.
    if let Backing::Volume(volume) = &disk.backing
        && let Some(same) = Query::with_handle_of(volume)
        && disk.sharing == Sharing::OneNode
        && !cx.has_deadline()
    {
        for twin in cx.cluster.ask(&same).iter::<Volume>().take(MAX_OTHERS).filter(|twin| *twin != &**volume) {
            let naming =
                cx.cluster.filtered(Kind::PersistentVolumeClaim, Filter::NamingVolume, "", &twin.metadata.name);
            let reserved = twin.spec.claim_ref.iter();
            claims.extend(reserved.map(|to| ObjectRef::new(Kind::PersistentVolumeClaim, &to.namespace, &to.name)));
            claims.extend(naming.objects().iter().map(Object::reference));
        }
    }
    claims
}

fn mounts_any(pods: &Pods<'_>, claims: &[ObjectRef]) -> bool {
    let mut mounted = pods.disks().filter(|disk| disk.volume.is_used).filter_map(|disk| disk.claim.as_ref());
    mounted.any(|claim| claims.iter().any(|id| id.name == claim.metadata.name))
}

fn run_at_once(a: &Workload, b: &Workload) -> bool {
    // These hooks run while the rest of the release does not exist.
    let runs_alone = |workload: &Workload| {
        let hooks = workload.metadata.annotation(HELM_HOOK);
        hooks.is_some_and(|hooks| hooks.split(',').all(|hook| ["pre-install", "post-delete"].contains(&hook.trim())))
    };
    let take_turns = a.is_job() && b.is_job();
    b.runs_pods() && !take_turns && !runs_alone(a) && !runs_alone(b)
}

fn clash(a: &Pods<'_>, b: &Pods<'_>, disk: &Disk<'_>, sharing: Sharing) -> bool {
    let avoids = |a: &Pods<'_>, b: &Pods<'_>| {
        a.workload.scheduling.avoids().iter().any(|term| term.selects(&b.workload.pod_labels))
    };
    let are_apart = avoids(a, b) || avoids(b, a);
    let is_one_node = sharing == Sharing::OneNode;
    if sharing == Sharing::OnePod {
        return true;
    } else if !are_apart && (a.workload.scheduling.follows_a_pod() || b.workload.scheduling.follows_a_pod()) {
        return false;
    } else if a.assumes_nodes {
        let are_together = disk.is_node_local() || (a.is_pinned() && b.is_pinned());
        return if are_apart { is_one_node || are_together } else { is_one_node && !are_together };
    }
    let reachable = a.nodes().filter(|node| disk.why_unusable(node).is_none());
    let (mut has_site, mut can_differ) = (false, false);
    for site in sites(reachable.collect(), [disk].into_iter()) {
        let [of_a, of_b] = [a, b].map(|pods| {
            site.iter().filter(|node| pods.can_use(node)).take(2).map(|node| &node.metadata.name).collect::<Vec<_>>()
        });
        let differ = of_a.iter().any(|one| of_b.iter().any(|other| one != other));
        can_differ |= differ;
        has_site |= if are_apart { differ } else { !of_a.is_empty() && !of_b.is_empty() };
    }
    // A workload with no node at all has a finding of its own.
    a.all_have_a_node() && b.all_have_a_node() && (!has_site || (is_one_node && can_differ))
}
