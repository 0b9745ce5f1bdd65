//! Rules that need a live cluster's status and Events. Their logic is in `doctor`, which has those.

family_table! {
    "Live clusters (`doctor` only)":

    stranded_claim = "stranded-claim", Deny, ClaimPending:
        "A PVC that was stored with no default class, before Kubernetes 1.26",
        "Such a PersistentVolumeClaim never gets a class, even once there is a default. It has to be created anew.";
    provisioning_failed = "provisioning-failed", Deny, ClaimPending:
        "A Pending PVC has an error that no other rule explains",
        "`doctor` quotes the newest warning Event of the PersistentVolumeClaim, which is usually the provisioner's.";
    claim_pending = "claim-pending", Deny, ClaimPending:
        "A PVC has been Pending for two minutes with no error",
        "Usually the provisioner is not running. A PersistentVolumeClaim that only waits for its first pod is not \
        stuck.";
    claim_lost = "claim-lost", Deny, PodCannotStart:
        "The volume of a PVC is gone",
        "The PersistentVolume was deleted, or is bound to another PersistentVolumeClaim. The disk may still be there.";
    pod_not_created = "pod-not-created", Deny, ClaimNotCreated:
        "A workload cannot create or update a pod because of its storage",
        "`doctor` quotes the controller's FailedCreate Event. It also reports a StatefulSet whose pods lack a claim \
        template that was added later.";
    pod_unschedulable = "pod-unschedulable", Deny, PodUnschedulable:
        "A pod has had no node for two minutes because of its volumes",
        "`doctor` quotes the pod's PodScheduled condition where no other rule explains it. A pod that waits only for \
        something else, such as CPU, is not reported.";
    volume_not_attached = "volume-not-attached", Deny, PodCannotStart:
        "A pod has waited two minutes for a volume to be attached",
        "The driver fails or does not answer, or another pod has the disk on another node. `doctor` goes by \
        VolumeAttachments, and by Events where there are none.";
    volume_not_detached = "volume-not-detached", Deny, PodCannotStart:
        "A node keeps a volume that a pod needs on another",
        "Kubernetes does not take a disk from a node that may still write to it. If the node is down, the \
        out-of-service taint forces that, which is safe only once the machine is off.";
    volume_not_mounted = "volume-not-mounted", Deny, PodCannotStart:
        "A volume cannot be mounted into a pod",
        "`doctor` reports the PersistentVolume, workload or node that is at fault, and quotes the kubelet without the \
        options of the mount. It waits two minutes for an error that can pass by itself, such as a driver that is \
        still starting.";
    volume_not_unmounted = "volume-not-unmounted", Deny, PodCannotStart:
        "A node does not unmount the volumes of a deleted pod",
        "The pod's containers have stopped, and it has been Terminating for two minutes. Usually the driver's node \
        plugin is down, or an NFS server does not answer. The kubelet says so only in its own log.";
    node_down = "node-down", Deny, PodCannotStart:
        "A node or a zone is down, and pods with PVCs cannot leave it",
        "The node has not been ready for two minutes. Kubernetes does not replace a StatefulSet's pod there, and a \
        local or zonal volume cannot follow its pod. If all nodes of a zone are down or gone, the zone is the root.";
    volume_full = "volume-full", Deny, AppFails:
        "A volume is full",
        "The kubelet's statistics show no free space or no free inodes, or a container crashes with an error that \
        says so.";
    volume_nearly_full = "volume-nearly-full", Warn, Unnoticed:
        "A volume is at least 90% full",
        "It goes by the kubelet's statistics for bytes and for inodes, which the audit may not read. Without them, it \
        warns for a day after a container has run out of space on the PVC. For a cache that is meant to be full, \
        put the ignore annotation on the PVC.";
    volume_read_only = "volume-read-only", Deny, AppFails:
        "A container crashes because it writes to a read-only volume",
        "The pod mounts the volume read-only, or it is a ConfigMap or a Secret, or the storage has turned read-only.";
    volume_io_error = "volume-io-error", Deny, AppFails:
        "A container crashes because its mounted volume no longer works",
        "Its log has an I/O error, a stale NFS handle or a lost FUSE mount, with a path on that volume.";
    crash_on_new_volume = "crash-on-new-volume", Deny, AppFails:
        "A container keeps crashing on a new volume, and its log cannot be read",
        "`doctor` names the likely cause from the pod and its volume: a user who may not write, a PVC that is mounted \
        read-only, or `lost+found`. The volume must be as new as the pod, and the container must crash within a minute.";
    evicted_for_disk = "evicted-for-disk", DenyOrWarn, AppFails:
        "The kubelet has evicted a pod because of its use of the node's disk",
        "An `emptyDir` or the pod is over its limit, or the node's disk is nearly full. It is an error for an hour, or \
        while the node is short of space. After that, a limit that has not changed is a warning until the evicted pod \
        is deleted.";
    resize_not_finished = "resize-not-finished", Deny, ResizeStalls:
        "A Bound PVC does not reach the size that it asks for",
        "The resize has failed, or nothing has answered for two minutes, or it has not moved for ten. A \
        PersistentVolumeClaim that only waits for its next mount is not stuck.";
    modification_stalled = "modification-stalled", Deny, ResizeStalls:
        "A Bound PVC does not get its VolumeAttributesClass",
        "The class does not exist, the driver has refused it, or the change has not moved for ten minutes.";
    snapshot_not_ready = "snapshot-not-ready", Deny, SnapshotNotReady:
        "A VolumeSnapshot has an error that no other rule explains, or no answer",
        "`doctor` quotes the error in its status. A snapshot that the driver has cut and is still uploading is not \
        stuck.";
    deletion_blocked = "deletion-blocked", Deny, PodUnschedulable:
        "A deleted PVC, volume or snapshot does not go",
        "A pod on a node keeps its PersistentVolumeClaim, even after it has ended, and a PVC or an attachment keeps \
        its volume. It is reported after two minutes, or as soon as a pod waits for the PVC.";
    volume_not_retained = "volume-not-retained", Warn, Unnoticed:
        "A volume says `Delete`, and its class says or was meant to say `Retain`",
        "A PersistentVolume keeps the reclaim policy that its class had when it was provisioned, so fixing the class \
        does not protect it. Static PVs are not reported. The ignore annotation works on the volume, its class, its \
        PVC and the PVC's namespace.";
    change_refused = "change-refused", Deny, ApplyFails:
        "An upgrade failed on a change that Kubernetes refuses in a PVC, volume, class or claim template",
        "`doctor` reads the refusal from Flux's condition, from the result of Argo CD's sync, or from the description \
        in Helm's record of the failed revision.";
    helm_release_failed = "helm-release-failed", Deny, ApplyFails:
        "The newest revision of a Helm release failed",
        "If storage-gate refused part of it, the denial is shown while its Event lasts, by default an hour.";
    helm_release_interrupted = "helm-release-interrupted", Deny, ApplyFails:
        "A Helm release has been pending for 30 minutes",
        "Its newest revision is `pending-install`, `pending-upgrade` or `pending-rollback`, and Helm refuses to \
        upgrade it meanwhile.";
    missing_path = "missing-path", Deny, SourceNotReady:
        "The path of a Kustomization or an Application is not in its source",
        "Usually a new revision of the source moved or removed the folder. `check --flux` reports it too.";
    values_error = "values-error", Deny, ValuesError:
        "Flux cannot assemble a HelmRelease's values, or the chart refuses them",
        "`check --chart` finds most of these before they are applied.";
    source_not_ready = "source-not-ready", Deny, SourceNotReady:
        "A Flux source cannot be fetched, or lacks the chart",
        "Whatever uses the source is listed under it.";
    decryption_failed = "decryption-failed", Deny, ApplyFails:
        "A Kustomization cannot decrypt a SOPS file",
        "It has no `spec.decryption`, its Secret is missing, or no key in that fits. The error of SOPS is not shown, \
        as it can repeat the file.";
    object_refused = "object-refused", Deny, ApplyFails:
        "The API server or another webhook refuses an object of Flux's or Argo CD's",
        "The cause can be an unknown field, a wrong type or value, a quota, a policy, a webhook that is down, or a \
        missing right. For Argo CD it is reported only where the object or the field is about storage.";
    prune_failed = "prune-failed", Deny, ApplyFails:
        "Flux cannot delete an object that has left a Kustomization",
        "The Kustomization is not ready until the object is gone, or is marked to be kept.";
    not_healthy = "not-healthy", Deny, ApplyFails:
        "Flux waits in vain for an object whose storage is not stuck",
        "Where its storage is stuck, that is the root, and the Flux object is listed under it.";
    flux_failed = "flux-failed", Deny, ApplyFails:
        "A HelmRelease or Kustomization fails for another reason",
        "`doctor` quotes Flux, without the values in its message. After a rollback or uninstall, it quotes the failure \
        that led to that.";
    flux_suspended = "flux-suspended", Deny, DependencyNotReady:
        "Other Flux objects wait for one that is suspended",
        "It is not ready, or it has not applied the revision that they wait for. One that nothing waits for is not \
        reported.";
    flux_progressing = "flux-progressing", Deny, DependencyNotReady:
        "Other Flux objects wait for one that is not ready yet",
        "It has not failed, and may only need time. One that nothing waits for is not reported.";
    flux_not_running = "flux-not-running", Deny, ApplyFails:
        "A HelmRelease or Kustomization has no condition after ten minutes",
        "Its controller is not running, or does not watch its namespace.";
    k3s_chart_failed = "k3s-chart-failed", Deny, ApplyFails:
        "A k3s HelmChart does not install",
        "Its condition Failed is true, its Job has failed or has restarted three times, or its Helm release has \
        failed. Helm's error is only in the Job's log, which `doctor` does not read.";
    blocked_by_other_namespace = "blocked-by-other-namespace", Deny, DependencyNotReady:
        "The object waits for one in another namespace that is not ready",
        "The audit writes this in place of the cause, which may belong to another tenant. The cause has an Event in \
        its own namespace, and `doctor` shows it to those who may read both. To turn this off, turn off the cause's \
        rule.";
    refused_by_gate = "refused-by-gate", DenyOrWarn, ApplyFails:
        "storage-gate refused an object",
        "An error if Flux fails on that. Otherwise a warning, while the Event lasts and the object has not been \
        created.";
    gate_unreachable = "gate-unreachable", Deny, Unnoticed:
        "storage-gate is installed, and a dry run did not reach both of its webhooks",
        "By default the API server then admits every object without a word.";
    gate_cannot_read = "gate-cannot-read", Deny, Unnoticed:
        "storage-gate is reached, and cannot read the cluster",
        "It then admits objects unchecked, with a warning. Usually its ClusterRole or ClusterRoleBinding is gone.";
}
