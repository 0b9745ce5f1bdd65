use super::app::containers;
use super::examples::*;
use super::new_disk::NewDisk;
use super::{Obstacle, WhyIgnored, user_of};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "volume-not-writable",
    summary: "A user other than root cannot write to a new disk",
    severities: Severities::Warn,
    effect: Effect::AppFails,
    traits: &[Trait::ReadsWholePod],
    explanation: "A new filesystem belongs to root. The kubelet makes it writable for the pod only if the pod has an \
        `fsGroup`. The user is the container's `runAsUser`, or the user of a known image. The rule covers drivers that \
        are known not to change a disk after `mkfs`. It reports nothing if an init container, a container that may be \
        root, or another workload mounts the volume. It also reports nothing for a copy of another volume, or on \
        OpenShift, which sets `fsGroup` itself. Only `doctor` reports a bound PVC.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        STATEFUL_SET,
        TEMPLATE,
        CONTAINER,
        "        image: jenkins/jenkins:lts
        volumeMounts: [{name: data, mountPath: /var/jenkins_home}]
      securityContext: {fsGroup: 1000} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Workload(check)];

fn check(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    if workload.is_job() || workload.has_unknown_ids || !workload.volumes.iter().any(|it| it.source.is_storage()) {
        return;
    }
    // For each volume its first writer, or `None` once a container that may be root mounts it.
    let mut writers = HashMap::new();
    for container in containers(workload) {
        let user = user_of(container, cx).filter(|user| *user != 0);
        for mount in container.mounts.iter().filter(|mount| !mount.read_only) {
            let writer = user.map(|user| (container, mount, user));
            let first = writers.entry(&mount.volume).or_insert(writer);
            *first = writer.and(*first);
        }
    }
    for volume in workload.volumes.iter().filter(|volume| !volume.is_read_only) {
        let Some((container, mount, user)) = writers.get(&volume.name).copied().flatten() else { continue };
        let Some(NewDisk { disk, .. }) = NewDisk::of(workload, volume, cx) else { continue };
        let Some(obstacle) = Obstacle::given(workload, WhyIgnored::of(&disk, cx)) else { continue };
        if obstacle == Obstacle::NoFsGroup && platform_sets_fs_group(workload, cx) {
            return;
        }
        let message = format!(
            "The container {} runs as the user {user}, who cannot write to {}, as a new disk belongs to root. {}",
            text::quoted(&container.name),
            disk.name(),
            obstacle.cause()
        );
        let fix = obstacle.fix(workload, container, cx);
        out.warn(workload.path_of_mount(container, mount), message, fix).related = disk.related();
    }
}

fn platform_sets_fs_group(workload: &Workload, cx: &Context<'_>) -> bool {
    let is_marked = |meta: &Meta| {
        let mut keys = meta.labels.keys().chain(meta.annotations.keys());
        keys.any(|key| CONVENTIONS.fs_group_platform_domains.iter().any(|domain| key.contains(domain)))
    };
    let has_crd =
        |name: &String| !cx.cluster.ask(&Query::key(Kind::CustomResourceDefinition, "", name)).objects().is_empty();
    // Files list no nodes, so we recognise the platform by the resources that the files use.
    (cx.lacks_generated() && CONVENTIONS.fs_group_platform_crds.iter().any(has_crd))
        || is_marked(&workload.metadata)
        || cx.cluster.namespace(&workload.metadata.namespace).present().is_some_and(|it| is_marked(&it.metadata))
        || cx.cluster.all(Kind::Node).objects().first().is_some_and(|node| is_marked(node.meta()))
}
