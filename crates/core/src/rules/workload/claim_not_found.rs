use crate::rules::placement::{Users, creating_set};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "claim-not-found",
    summary: "A pod's `claimName` names a PVC that does not exist",
    severities: Severities::Warn,
    effect: Effect::PodUnschedulable,
    traits: &[],
    explanation: "The pod is never scheduled, even if no container mounts the volume. Helm and Flux create objects in \
        any order. So the webhook warns only if an unused PVC has nearly the same name, or has the same name in \
        another namespace. `check` does the same in a namespace with a HelmRelease, because the chart may create the \
        PVC.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        TEN_GI,
        DEPLOYMENT,
        RECREATE,
        POD,
        "      volumes: [{name: data, persistentVolumeClaim: {claimName: date}}] # bad
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}] # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Workload(check)];

fn check(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    let namespace = &workload.metadata.namespace;
    for (name, volume) in workload.named_claims().filter(|_| workload.runs_pods()) {
        if name.is_empty()
            || !cx.cluster.claim(namespace, name).is_absent()
            || !creating_set(namespace, name, cx).is_absent()
        {
            continue;
        }
        let may_come = cx.more_may_follow() || cx.chart_may_make_in(namespace);
        let (hint, fix) = match likely_meant(workload, name, &cx.for_advice()) {
            Some((hint, fix)) => (hint, fix),
            None if may_come => continue,
            None => (String::new(), Fix::in_cluster("Create the PVC, or correct claimName.")),
        };
        let message = format!("There is no PVC {}, so the pod cannot be scheduled.{hint}", text::quoted(name));
        out.warn(workload.path_of(volume), message, fix).involving(ObjectRef::new(
            Kind::PersistentVolumeClaim,
            namespace,
            name,
        ));
    }
}

/// A PVC that another workload uses is not the one that was meant.
fn likely_meant(workload: &Workload, name: &str, cx: &Context<'_>) -> Option<(String, Fix)> {
    let own = workload.metadata.namespace.as_str();
    let neighbours = cx.cluster.filtered(Kind::PersistentVolumeClaim, Filter::InNamespace, own, "");
    let is_unused = |meant: &&str| {
        Users::of(own, meant, cx).other_than(workload).next().is_none()
            && workload.named_claims().all(|(named, _)| named != *meant)
    };
    if let Some(meant) = text::near_miss(name, neighbours.names()).filter(is_unused) {
        return Some((text::did_you_mean(Some(meant)), "Correct claimName, or create the PVC.".into()));
    }
    let same_name = cx.cluster.filtered(Kind::PersistentVolumeClaim, Filter::Name, "", name);
    let mut namespaces = same_name.objects().iter().take(20).map(|claim| &claim.meta().namespace);
    let other = namespaces.find(|other| Users::of(other, name, cx).workloads.is_empty())?;
    Some((
        format!(" There is a PVC of that name in the namespace {}.", text::quoted(other)),
        Fix::in_cluster(
            "A pod can use only the PVCs of its own namespace. Run the workload there, or create a new, empty PVC \
             here. Do not move a PVC that has data: it is deleted from its old namespace, and the data does not \
             follow.",
        ),
    ))
}
