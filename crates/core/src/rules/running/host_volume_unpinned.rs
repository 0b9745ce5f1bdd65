use super::App;
use super::app::containers;
use super::examples::*;
use crate::catalogue::Holds;
use crate::rules::placement::Disk;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "host-volume-unpinned",
    summary: "The data is in a folder on one node, but the pod can move to another node",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::Latent, Trait::ReadsWholePod],
    explanation: "A `hostPath` is a different folder on each node. So after the pod moves, the app starts empty or \
        with old data. The rule reports a Deployment or StatefulSet whose known image keeps its data on a `hostPath`. \
        If we know that the pod can run on several nodes, the rule also reports any image that writes to a \
        ReadWriteOnce `hostPath` PV, or to a `hostPath` folder whose `path` or `mountPath` ends in `data`, `db` or \
        `database`. The node's own folders, such as `/var/log`, do not count.",
    example: Example(&[
        TWO_NODES,
        DEPLOYMENT,
        RECREATE,
        CONTAINER,
        POSTGRES,
        MOUNTS,
        MOUNTS_POSTGRES_DATA,
        "      volumes: [{name: data, hostPath: {path: /srv/db}}]
      nodeSelector: {kubernetes.io/hostname: a1} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Pods(check)];

fn check(pods: &Pods<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let workload = pods.workload;
    if !matches!(workload.kind, Kind::Deployment | Kind::StatefulSet)
        || !pods.disks().any(is_on_host)
        || !may_move(pods)
    {
        return;
    }
    let servers = App::servers(workload, cx);
    let keepers = servers.iter().filter(|app| app.known.image.holds != Holds::Cache);
    let known: HashSet<_> = keepers.filter_map(|app| Some(&app.data_mount(app.data_folder(cx)?)?.volume)).collect();
    let mounts = containers(workload).iter().filter(|container| !container.is_init).flat_map(|it| &it.mounts);
    let written: HashMap<_, _> = mounts.filter(|mount| !mount.read_only).map(|mount| (&mount.volume, mount)).collect();
    let holds_data = |disk: &&Disk<'_>| {
        let mount = written.get(&disk.volume.name).filter(|_| is_on_host(disk) && !disk.volume.is_read_only);
        mount.is_some_and(|it| known.contains(&it.volume) || (!pods.assumes_nodes && looks_like_data(disk, it)))
    };
    // One fix covers all of them.
    let Some(disk) = pods.disks().find(holds_data) else { return };
    let kind = if disk.claim.is_some() { ", whose PV is a hostPath" } else { "" };
    let message = format!(
        "The pod keeps data on {}{kind}, and nothing keeps the pod on one node. On another node, the folder does not \
         have that data.",
        disk.name()
    );
    let fix = Fix::new(format!(
        "Find the node that has the data, and give the pod a nodeSelector with that node's {HOSTNAME_LABEL}."
    ));
    pods.warn_of(disk, message, fix.or("Or stop the app, and copy the data to a PVC of a StorageClass."), out);
}

fn is_on_host(disk: &Disk<'_>) -> bool {
    let is_unpinned = |volume: &Arc<Volume>| volume.uses_plugin("hostPath") && volume.node_affinity().is_none();
    let volumes = disk.backing.volumes();
    matches!(disk.volume.source, VolumeSource::HostPath { .. })
        || (!volumes.is_empty() && volumes.iter().all(is_unpinned))
}

fn may_move(pods: &Pods<'_>) -> bool {
    let scheduling = &pods.workload.scheduling;
    // We assume that replicas that avoid each other have one node each.
    if pods.is_pinned()
        || pods.disks().any(Disk::is_node_local)
        || scheduling.follows_a_pod()
        || !scheduling.avoids().is_empty()
    {
        return false;
    }
    // If we do not know the nodes, any label may select a single node.
    if pods.assumes_nodes { pods.narrowing_fields().is_empty() } else { pods.usable_nodes().nth(1).is_some() }
}

fn looks_like_data(disk: &Disk<'_>, mount: &VolumeMount) -> bool {
    let VolumeSource::HostPath { path, r#type } = &disk.volume.source else {
        // ReadWriteMany says that every node mounts the same share there.
        let mut modes = disk.backing.volumes().iter().flat_map(|volume| &volume.spec.access_modes);
        return modes.all(|mode| mode.starts_with("ReadWriteOnce"));
    };
    let is_system = folder::depth(path) == 0 || CONVENTIONS.node_folders.iter().any(|own| folder::holds(own, path));
    let ends_in_data =
        |path: &str| ["data", "db", "database"].iter().any(|word| path.trim_end_matches('/').ends_with(word));
    matches!(r#type.as_str(), "" | "Directory" | "DirectoryOrCreate")
        && !is_system
        && (ends_in_data(path) || ends_in_data(&mount.path))
}
