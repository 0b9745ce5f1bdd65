use crate::catalogue::Inputs;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "missing-pod-annotation",
    summary: "The volume's driver needs an annotation on the pod",
    severities: Severities::Warn,
    effect: Effect::PodCannotStart,
    traits: &[],
    explanation: "Some drivers mount through a sidecar container. The driver's webhook adds the sidecar only to pods \
        that have the annotation.",
    example: Example(&[
        "apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: gcsfuse.csi.storage.gke.io}
spec: {attachRequired: false, volumeLifecycleModes: [Ephemeral]}
",
        DEPLOYMENT,
        "  template:
    metadata:
      labels: {app: db}
      annotations: {gke-gcsfuse/volumes: \"true\"} # good
    spec:
      containers: [{name: db, image: db, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, csi: {driver: gcsfuse.csi.storage.gke.io, volumeAttributes: {bucketName: shop}}}]
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Pods(check)];

fn check(pods: &Pods<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let mut reported = HashSet::new();
    for disk in pods.disks().filter(|disk| disk.volume.is_used) {
        let needs_them = |driver: &&Driver| {
            let mut volumes = disk.backing.volumes().iter();
            volumes.all(|volume| {
                driver.placement.needs_pod_annotations(&Inputs::of_volume(volume, *driver, cx.is_as_written()))
            })
        };
        let driver = disk.catalogued.filter(needs_them);
        for (key, wanted) in driver.iter().flat_map(|driver| &driver.placement.pod_annotations) {
            let has = pods.workload.pod_annotations.get(key);
            if has.is_some_and(|has| has.eq_ignore_ascii_case(wanted) || cx.value(has).is_unknown())
                || !reported.insert(key)
            {
                continue;
            }
            let line = format!("{}: {}", text::yaml(key), text::yaml(wanted));
            let message =
                format!("The driver {} mounts {} only in pods with {line}.", text::quoted(&disk.driver), disk.name());
            let mut path = pods.workload.pod_path();
            path.0.pop();
            let edit = Edit::set(path.join(path!["metadata", "annotations", key]), wanted.as_str());
            pods.warn_of(disk, message, Fix::new("Add that to the pod's annotations.").suggesting([edit]), out);
        }
    }
}
