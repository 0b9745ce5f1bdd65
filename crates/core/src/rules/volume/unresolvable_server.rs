use crate::catalogue::Referent;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "unresolvable-server",
    summary: "A storage server's address is a Service name, which nodes do not resolve",
    severities: Severities::Warn,
    effect: Effect::PodCannotStart,
    traits: &[],
    explanation: "The node mounts `nfs` and `iscsi` volumes itself. It uses its own resolver, and not the cluster's \
        DNS. The rule checks a PersistentVolume, a pod's inline `nfs` volume, and a StorageClass whose driver mounts \
        in the same way. It reports nothing on GKE, whose nodes resolve Service names. If your nodes resolve them \
        too, turn the rule off.",
    example: Example(&[
        VOLUME,
        "  capacity: {storage: 10Gi}
  nfs: {server: nfs.storage.svc.cluster.local, path: /shop} # bad
  nfs: {server: 10.96.0.20, path: /shop} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] =
    &[Check::Volume(check_volume), Check::Class(check_class), Check::Workload(check_workload)];

fn check_volume(volume: &Volume, cx: &Context<'_>, out: &mut Findings<'_>) {
    if let Some((path, address)) = volume.server() {
        check(address, || path, cx, out);
    }
    let Some(csi) = &volume.spec.csi else { return };
    let Some(driver) = cx.catalogue.find(&csi.driver) else { return };
    for (key, address) in driver.references(&csi.volume_attributes, Referent::Host) {
        check(address, || path!["spec", "csi", "volumeAttributes", &key.to_owned()], cx, out);
    }
}

fn check_class(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    for (key, address) in resolved.references(Referent::Host) {
        check(address, || FieldPath::parameter(key), cx, out);
    }
}

fn check_workload(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    for volume in workload.volumes.iter().filter(|volume| volume.is_used && !workload.has_controller()) {
        if let VolumeSource::Nfs { server, .. } = &volume.source {
            check(server, || workload.path_of(volume), cx, out);
        }
    }
}

fn check(address: &str, path: impl FnOnce() -> FieldPath, cx: &Context<'_>, out: &mut Findings<'_>) {
    // The address may have a scheme, a port or a path.
    let is_service =
        |host: &str| [".svc", ".cluster.local"].iter().any(|end| host.trim_end_matches('.').ends_with(end));
    if address.split([':', '/']).any(is_service) && !nodes_use_cluster_dns(cx) {
        out.warn(
            path(),
            format!(
                "The node mounts this volume and does not use the cluster's DNS, so it cannot resolve {}.",
                text::quoted(address)
            ),
            "Give the Service a fixed clusterIP and use that address, or use a name that the nodes resolve.",
        )
        .variant(address);
    }
}

fn nodes_use_cluster_dns(cx: &Context<'_>) -> bool {
    let nodes = cx.cluster.all(Kind::Node);
    nodes
        .objects()
        .first()
        .is_some_and(|node| CONVENTIONS.cluster_dns_node_labels.iter().any(|label| node.meta().label(label).is_some()))
}
