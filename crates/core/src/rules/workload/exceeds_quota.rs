use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "exceeds-quota",
    summary: "A ResourceQuota has no room for the PVCs",
    severities: Severities::Warn,
    effect: Effect::ClaimNotCreated,
    traits: &[],
    explanation: "The rule counts `requests.storage` and `persistentvolumeclaims`, in total and for each StorageClass. \
        It includes all replicas of a template and the extra pod of a rolling update. If Kubernetes refuses a \
        StatefulSet's PVC, the StatefulSet creates no pod at all. The webhook does not check a PVC that you create \
        directly, because Kubernetes refuses it with a clear message. Quotas with scopes are not counted.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "---
apiVersion: v1
kind: ResourceQuota
metadata: {name: storage, namespace: shop}
spec: {hard: {requests.storage: 20Gi}}
",
        STATEFUL_SET,
        "  replicas: 3 # bad\n  replicas: 2 # good\n",
        TEMPLATE,
        POD,
    ]),
};

pub(super) const CHECKS: &[Check] =
    &[Check::OnlyAt(&[Stage::File], &Check::AnyClaim(of_claim)), Check::Pods(of_templates)];

/// For each class, the number of PVCs and their bytes. `None` stands for PVCs that get the default class.
type Totals = HashMap<Option<String>, (i128, i128)>;

/// The PVCs of a namespace that Kubernetes has counted, and the PVCs that are only in files.
struct Existing([Totals; 2]);

fn add(totals: &mut Totals, claim: &Claim, times: usize) {
    let (count, bytes) = totals.entry(claim.class_name().map(String::from)).or_default();
    let times = i128::try_from(times).unwrap_or(i128::MAX);
    *count = count.saturating_add(times);
    *bytes = bytes.saturating_add(claim.size().bytes().unwrap_or_default().saturating_mul(times));
}

fn of_claim(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let claim = resolved.claim;
    if claim.asks_for_more() {
        let counts = |limit: &ClaimLimit<'_>| {
            (limit.is_size || !claim.is_stored())
                && limit.class.is_none_or(|class| resolved.volume_class() == Some(class))
        };
        if let Some((excess, quota)) = excess(&claim.metadata.namespace, &Totals::new(), counts, cx) {
            let message = format!("The API server would refuse a PVC: {excess}.");
            out.warn(path!["spec", "resources", "requests", "storage"], message, Fix::in_cluster(FIX)).involving(quota);
        }
    }
}

fn of_templates(pods: &Pods<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let workload = pods.workload;
    let Some(first) = pods.disks().find(|disk| disk.is_new) else { return };
    if cx
        .cluster
        .filtered(Kind::ResourceQuota, Filter::InNamespace, &workload.metadata.namespace, "")
        .objects()
        .is_empty()
    {
        return;
    }
    for extra in 0..=usize::from(pods.surges_first()) {
        let mut wanted = Totals::new();
        for group in &pods.groups {
            let count = if workload.kind == Kind::DaemonSet { pods.open_nodes().count().max(1) } else { group.count };
            for (disk, claim) in
                group.disks().filter(|disk| disk.is_new).filter_map(|disk| Some((disk, disk.claim.as_ref()?)))
            {
                add(
                    &mut wanted,
                    claim,
                    count.saturating_add(extra).saturating_sub(made_already(workload, disk.volume, cx)),
                );
            }
        }
        if let Some((excess, quota)) = excess(&workload.metadata.namespace, &wanted, |_| true, cx) {
            let which =
                if extra == 0 { "Not every pod gets its PVC" } else { "A rolling update's extra pod gets no PVC" };
            pods.warn_of_count(first, format!("{which}: {excess}."), Fix::in_cluster(FIX), out).involving(quota);
            return;
        }
    }
}

/// How many of the workload's pods already have the PVC of an ephemeral volume. That PVC is named `POD-VOLUME`.
fn made_already(workload: &Workload, volume: &PodVolume, cx: &Context<'_>) -> usize {
    if !volume.is_listed() || workload.metadata.uid.is_empty() {
        return 0;
    }
    let (start, end) = (format!("{}-", workload.metadata.name), format!("-{}", volume.name));
    let claims =
        cx.cluster.filtered(Kind::PersistentVolumeClaim, Filter::InNamespace, &workload.metadata.namespace, "");
    let of_pods = claims.objects().iter().map(Object::meta).filter(|meta| meta.controller().is_some());
    of_pods.filter(|meta| meta.name.starts_with(&start) && meta.name.ends_with(&end)).count()
}

const FIX: &str = "Raise the quota. Before the first install, you can also request less.";

/// How the namespace's PVCs and `wanted` would exceed a quota.
fn excess(
    namespace: &str,
    wanted: &Totals,
    counts: impl Fn(&ClaimLimit<'_>) -> bool,
    cx: &Context<'_>,
) -> Option<(String, ObjectRef)> {
    let quotas = cx.cluster.filtered(Kind::ResourceQuota, Filter::InNamespace, namespace, "");
    let mut limits = quotas.iter::<Quota>().flat_map(|quota| quota.claim_limits().map(move |limit| (quota, limit)));
    limits.find_map(|(quota, limit)| {
        let sum = |totals: &Totals| {
            let default = || cx.class_for_classless(namespace).present();
            let counted = totals.iter().filter(|(class, _)| {
                limit.class.is_none_or(|only| (*class).clone().or_else(default).as_deref() == Some(only))
            });
            counted.fold(0, |sum: i128, (_, (count, bytes))| {
                sum.saturating_add(if limit.is_size { *bytes } else { *count })
            })
        };
        let (used, added) = (limit.used.and_then(Size::bytes), sum(wanted));
        if !counts(&limit) || (added == 0 && !wanted.is_empty()) {
            return None;
        }
        let [stored, in_files] = match used {
            Some(_) if cx.has_deadline() => [0, 0],
            _ => existing(namespace, cx).0.each_ref().map(sum),
        };
        let total = stored.max(used.unwrap_or_default()).saturating_add(in_files).saturating_add(added);
        let shown = if limit.is_size { Size::of_bytes(total).to_string() } else { total.to_string() };
        (total > limit.hard.bytes()?).then(|| {
            let (resource, name) = (text::printable(limit.resource), text::quoted(&quota.metadata.name));
            let excess = format!("{resource} would come to {shown}, and the quota {name} allows {}", limit.hard);
            (excess, ObjectRef::of(Kind::ResourceQuota, &quota.metadata))
        })
    })
}

fn existing(namespace: &str, cx: &Context<'_>) -> std::sync::Arc<Existing> {
    cx.cluster.filtered(Kind::PersistentVolumeClaim, Filter::InNamespace, namespace, "").summary(|claims| {
        let mut totals = [Totals::new(), Totals::new()];
        let [stored, in_files] = &mut totals;
        for claim in claims.iter().filter_map(Object::as_a::<Claim>) {
            add(if claim.is_stored() { stored } else { in_files }, claim, 1);
        }
        Existing(totals)
    })
}
