use crate::rules::placement::largest_matching;
use crate::rules::placement::{Backing, Disk};
use crate::rules::prelude::*;
use crate::rules::shared::cautions::KEEP_TEMPLATES;

pub static RULE: Rule = Rule {
    id: "too-few-volumes",
    summary: "There are fewer free static PVs than the pods need",
    severities: Severities::Warn,
    effect: Effect::PodUnschedulable,
    traits: &[],
    explanation: "Each replica's PVC needs its own PV. The rule counts the PVs whose StorageClass, size and modes fit. \
        With WaitForFirstConsumer, a PV must also be on a node that the pod may run on. A template with `volumeName` \
        has only one PV for all replicas. The retained PV of an ephemeral volume does not become free again, so a \
        Deployment needs the same number of new PVs for each update.",
    example: Example(&[
        VOLUME,
        NFS,
        "  storageClassName: gp3
  capacity: {storage: 10Gi}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: gp3}
provisioner: kubernetes.io/no-provisioner
",
        STATEFUL_SET,
        "  replicas: 2 # bad\n",
        TEMPLATE,
        POD,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Pods(named_by_template), Check::Pods(from_pools)];

/// This is more PVCs than there are PVs in any pool that we search.
const MAX_CLAIMS: usize = 500;

fn named_by_template(pods: &Pods<'_>, _: &Context<'_>, out: &mut Findings<'_>) {
    let naming = pods.workload.templates.iter().filter(|template| !template.claim.spec.volume_name.is_empty());
    for template in naming.filter(|_| pods.count() > 1) {
        let name = &template.claim.spec.volume_name;
        let message = format!(
            "All {} replicas get a PVC with volumeName {}, and a PV binds to only one PVC.",
            pods.count(),
            text::quoted(name)
        );
        let fix =
            "Remove volumeName and supply a PV for each replica. Or, to share one PV, name a single PVC under volumes.";
        let fix = if template.ephemeral { Fix::new(fix) } else { Fix::new(fix).or(KEEP_TEMPLATES) };
        out.warn(template.path.join(path!["spec", "volumeName"]), message, fix).involving(ObjectRef::new(
            Kind::PersistentVolume,
            "",
            name,
        ));
    }
}

fn from_pools(pods: &Pods<'_>, _: &Context<'_>, out: &mut Findings<'_>) {
    let mut updates = [false].into_iter().chain((pods.workload.kind == Kind::Deployment).then_some(true));
    let Some((is_update, (disk, needed, served))) = updates.find_map(|update| Some((update, shortage(pods, update)?)))
    else {
        return;
    };
    let who = if is_update { "Each new pod needs a new PV. For one update, the pods" } else { "The pods" };
    let message = format!(
        "{who} need {needed} more PersistentVolumes, and nothing provisions them. Of the free ones, {served} can be \
         used."
    );
    let fix = format!(
        "Create {} with the same class and modes and at least the requested size, or lower replicas.",
        text::counted(needed - served, "more volume")
    );
    pods.warn_of_count(disk, message, Fix::in_cluster(fix), out);
}

/// A volume with too few PVs, how many free PVs the pods need, and how many they can get.
fn shortage<'p>(pods: &'p Pods<'_>, with_update: bool) -> Option<(&'p Disk<'p>, usize, usize)> {
    let (mut numbers, mut choices, mut needed, mut first) = (HashMap::new(), Vec::new(), 0_usize, None);
    for (index, group) in pods.groups.iter().enumerate() {
        for disk in group.disks().filter(|disk| index == 0 || !disk.is_shared()) {
            let Backing::Pool(free) = &disk.backing else { continue };
            let mut number = |name| {
                let next = numbers.len();
                *numbers.entry(name).or_insert(next)
            };
            let usable = free.iter().filter(|volume| is_usable(pods, disk, volume));
            let usable: Vec<_> = usable.map(|volume| number(&volume.metadata.name)).collect();
            usable.first()?;
            let are_retained =
                free.iter().all(|it| matches!(&*it.spec.persistent_volume_reclaim_policy, "" | "Retain"));
            let claims = match pods.workload.kind {
                _ if disk.is_shared() => 1,
                Kind::DaemonSet => pods.open_nodes().count(),
                _ if with_update && are_retained => group.count.saturating_mul(2),
                _ => group.count,
            };
            needed = needed.saturating_add(claims);
            choices.extend(std::iter::repeat_n(usable, claims.min(MAX_CLAIMS.saturating_sub(choices.len()))));
            first = first.filter(|first: &&Disk<'_>| !first.is_shared()).or(Some(disk));
        }
    }
    let served = largest_matching(&choices);
    first.filter(|_| served < choices.len()).map(|disk| (disk, needed, served))
}

/// If no node can use the only PV, `no-node-for-volumes` reports that.
fn is_usable(pods: &Pods<'_>, disk: &Disk<'_>, volume: &Volume) -> bool {
    !disk.waits_for_scheduler || pods.open_nodes().next().is_none() || pods.can_reach(volume)
}
