//! Rules that need a live cluster's status and Events. Their logic is in `doctor`, which reads them.

family_table! {
    "Live clusters (`doctor` only)":

    stranded_claim = "stranded-claim", Deny, ClaimPending:
        "A PVC was created while there was no default StorageClass, before Kubernetes 1.26",
        "This PersistentVolumeClaim never gets a StorageClass, even after you add a default class. You have to create \
        the PVC again.";
    provisioning_failed = "provisioning-failed", Deny, ClaimPending:
        "A Pending PVC has an error that no other rule explains",
        "`doctor` quotes the newest warning Event of the PersistentVolumeClaim. That Event usually comes from the \
        provisioner.";
    claim_pending = "claim-pending", Deny, ClaimPending:
        "A PVC has been Pending for two minutes with no error",
        "Usually the provisioner is not running. A PersistentVolumeClaim that only waits for its first pod does not \
        count as stuck.";
    claim_lost = "claim-lost", Deny, PodCannotStart:
        "A PVC has lost its PV",
        "The PersistentVolume was deleted, or is bound to another PersistentVolumeClaim. The disk may still exist.";
    pod_not_created = "pod-not-created", Deny, ClaimNotCreated:
        "A workload cannot create or update a pod because of its storage",
        "`doctor` quotes the controller's FailedCreate Event. It also reports a StatefulSet that got a new claim \
        template which its pods do not have.";
    pod_unschedulable = "pod-unschedulable", Deny, PodUnschedulable:
        "A pod has had no node for two minutes because of its volumes",
        "If no other rule explains the problem, `doctor` quotes the pod's PodScheduled condition. A pod that waits \
        only for something else, such as CPU, is not reported.";
    volume_not_attached = "volume-not-attached", Deny, PodCannotStart:
        "A pod has waited two minutes for a volume to be attached",
        "The driver fails or does not answer, or another pod uses the disk on another node. `doctor` reads the \
        VolumeAttachments. If there are none, it reads the Events.";
    volume_not_detached = "volume-not-detached", Deny, PodCannotStart:
        "A disk stays attached to one node while a pod needs it on another node",
        "Kubernetes does not detach a disk from a node that may still write to it. If the node is down, the \
        out-of-service taint forces the detach. That is safe only after the machine is powered off.";
    volume_not_mounted = "volume-not-mounted", Deny, PodCannotStart:
        "A volume cannot be mounted into a pod",
        "`doctor` reports the PersistentVolume, workload or node that is at fault. It quotes the kubelet's error \
        without the mount options. If the error can clear by itself, for example while a driver is still starting, \
        `doctor` reports it only after two minutes.";
    volume_not_unmounted = "volume-not-unmounted", Deny, PodCannotStart:
        "A node does not unmount the volumes of a deleted pod",
        "The pod's containers have stopped, and the pod has been Terminating for two minutes. Usually the driver's \
        node plugin is down, or an NFS server does not answer. The kubelet reports the cause only in its own log.";
    node_down = "node-down", Deny, PodCannotStart:
        "A node or a zone is down, and pods with PVCs cannot leave it",
        "The node has not been ready for two minutes. Kubernetes does not replace a StatefulSet's pod on that node, \
        and a local or zonal disk cannot move with its pod. If all nodes of a zone are down or removed, `doctor` \
        reports the zone as the root cause.";
    volume_full = "volume-full", Deny, AppFails:
        "A volume is full",
        "The kubelet's statistics show no free space or no free inodes. Or a container crashes with an error that \
        says that the volume is full.";
    volume_nearly_full = "volume-nearly-full", Warn, Unnoticed:
        "A volume is at least 90% full",
        "The rule uses the kubelet's statistics for bytes and for inodes. The audit is not allowed to read these \
        statistics. Without them, the rule warns for a day after a container has run out of space on the PVC. For a \
        cache that is meant to be full, put the ignore annotation on the PVC.";
    volume_read_only = "volume-read-only", Deny, AppFails:
        "A container crashes because it writes to a read-only volume",
        "The pod mounts the volume read-only, or the volume is a ConfigMap or a Secret, or the storage has become \
        read-only.";
    volume_io_error = "volume-io-error", Deny, AppFails:
        "A container crashes because its mounted volume no longer works",
        "The container's log shows an I/O error, a stale NFS handle or a lost FUSE mount, with a path on that volume.";
    crash_on_new_volume = "crash-on-new-volume", Deny, AppFails:
        "A container keeps crashing on a new volume, and its log cannot be read",
        "`doctor` works out the likely cause from the pod and its volume: a user without write permission, a PVC that \
        is mounted read-only, or `lost+found`. The rule applies only if the volume is as new as the pod and the \
        container crashes within a minute.";
    evicted_for_disk = "evicted-for-disk", DenyOrWarn, AppFails:
        "The kubelet has evicted a pod because of its use of the node's disk",
        "An `emptyDir` or the pod is over its limit, or the node's disk is nearly full. This is an error for an hour, \
        or while the node is short of space. After that, if the limit has not changed, it is a warning until the \
        evicted pod is deleted.";
    resize_not_finished = "resize-not-finished", Deny, ResizeStalls:
        "A Bound PVC does not reach the size that it asks for",
        "The resize has failed, or nothing has responded to it for two minutes, or it has made no progress for ten \
        minutes. A PersistentVolumeClaim that only waits for its next mount does not count as stuck.";
    modification_stalled = "modification-stalled", Deny, ResizeStalls:
        "A Bound PVC does not get its VolumeAttributesClass",
        "The VolumeAttributesClass does not exist, the driver has rejected it, or the change has made no progress for \
        ten minutes.";
    snapshot_not_ready = "snapshot-not-ready", Deny, SnapshotNotReady:
        "A VolumeSnapshot has an error that no other rule explains, or gets no response",
        "`doctor` quotes the error in the snapshot's status. A snapshot that the driver has taken and is still \
        uploading does not count as stuck.";
    deletion_blocked = "deletion-blocked", Deny, PodUnschedulable:
        "The deletion of a PVC, PV or snapshot does not finish",
        "A pod that is assigned to a node blocks the deletion of its PersistentVolumeClaim, even after the pod has \
        ended. A PVC or a VolumeAttachment blocks the deletion of its PV. `doctor` reports this after two minutes, or \
        as soon as a pod waits for the PVC.";
    volume_not_retained = "volume-not-retained", Warn, Unnoticed:
        "A PV has the reclaim policy `Delete`, but its StorageClass has or was meant to have `Retain`",
        "A PersistentVolume keeps the reclaim policy that its class had when the PV was provisioned. So fixing the \
        class does not protect existing PVs. Static PVs are not reported. The ignore annotation works on the PV, its \
        class, its PVC and the PVC's namespace.";
    change_refused = "change-refused", Deny, ApplyFails:
        "An upgrade failed because Kubernetes rejects a change to a PVC, PV, StorageClass or claim template",
        "`doctor` reads the error from Flux's condition, from the result of Argo CD's sync, or from the description \
        in Helm's record of the failed revision.";
    helm_release_failed = "helm-release-failed", Deny, ApplyFails:
        "The newest revision of a Helm release failed",
        "If storage-gate denied an object of the release, `doctor` shows the denial for as long as its Event exists. \
        By default that is an hour.";
    helm_release_interrupted = "helm-release-interrupted", Deny, ApplyFails:
        "A Helm release has been pending for 30 minutes",
        "The release's newest revision is `pending-install`, `pending-upgrade` or `pending-rollback`. Helm refuses to \
        upgrade a release in that state.";
    missing_path = "missing-path", Deny, SourceNotReady:
        "The path of a Kustomization or an Application is not in its source",
        "Usually a new revision of the source moved or removed the folder. `check --flux` reports it too.";
    values_error = "values-error", Deny, ValuesError:
        "Flux cannot assemble a HelmRelease's values, or the chart rejects them",
        "`check --chart` finds most of these mistakes before you apply them.";
    source_not_ready = "source-not-ready", Deny, SourceNotReady:
        "A Flux source cannot be fetched, or does not have the chart",
        "`doctor` lists the objects that use the source under it.";
    decryption_failed = "decryption-failed", Deny, ApplyFails:
        "A Kustomization cannot decrypt a SOPS file",
        "The Kustomization has no `spec.decryption`, or its Secret is missing, or no key in the Secret can decrypt \
        the file. `doctor` does not show the SOPS error, because the error can contain text from the file.";
    object_refused = "object-refused", Deny, ApplyFails:
        "The API server or another webhook rejects an object that Flux or Argo CD applies",
        "The cause can be an unknown field, a wrong type or value, a quota, a policy, a webhook that is down, or a \
        missing permission. For Argo CD, this is reported only if the object or the field is about storage.";
    prune_failed = "prune-failed", Deny, ApplyFails:
        "Flux cannot delete an object that was removed from a Kustomization",
        "The Kustomization is not ready until the object is deleted, or is marked to be kept.";
    not_healthy = "not-healthy", Deny, ApplyFails:
        "An object that Flux waits for does not become healthy, and its storage is not stuck",
        "If the object's storage is stuck, `doctor` reports the storage as the root cause instead, and lists the Flux \
        object under it.";
    flux_failed = "flux-failed", Deny, ApplyFails:
        "A HelmRelease or Kustomization fails for another reason",
        "`doctor` quotes Flux's message, and leaves out any values in it. After a rollback or an uninstall, `doctor` \
        quotes the failure that caused it.";
    flux_suspended = "flux-suspended", Deny, DependencyNotReady:
        "A Flux object is suspended, and other Flux objects wait for it",
        "The suspended object is not ready, or it has not applied the revision that the other objects wait for. A \
        suspended object is not reported if nothing waits for it.";
    flux_progressing = "flux-progressing", Deny, DependencyNotReady:
        "A Flux object is not ready yet, and other Flux objects wait for it",
        "The object has not failed, and may only need time. It is not reported if nothing waits for it.";
    flux_not_running = "flux-not-running", Deny, ApplyFails:
        "A HelmRelease or Kustomization has no condition after ten minutes",
        "The object's Flux controller is not running, or does not watch the object's namespace.";
    k3s_chart_failed = "k3s-chart-failed", Deny, ApplyFails:
        "A k3s HelmChart does not install",
        "The HelmChart's condition Failed is true, its Job has failed or has restarted three times, or its Helm \
        release has failed. Helm's error is only in the Job's log, which `doctor` does not read.";
    blocked_by_other_namespace = "blocked-by-other-namespace", Deny, DependencyNotReady:
        "The object waits for an object in another namespace that is not ready",
        "The audit reports this instead of the cause, because the cause may belong to another tenant. The cause gets \
        an Event in its own namespace, and `doctor` shows the cause to users who may read both namespaces. To turn \
        this finding off, turn off the rule of the cause.";
    refused_by_gate = "refused-by-gate", DenyOrWarn, ApplyFails:
        "storage-gate denied an object",
        "This is an error if the denial makes Flux fail. Otherwise it is a warning, for as long as the Event exists \
        and the object has not been created.";
    gate_unreachable = "gate-unreachable", Deny, Unnoticed:
        "storage-gate is installed, but a dry run did not reach both of its webhooks",
        "By default the API server then admits every object, with no error or warning.";
    gate_cannot_read = "gate-cannot-read", Deny, Unnoticed:
        "storage-gate is reachable, but cannot read the cluster",
        "storage-gate then admits objects unchecked, with a warning. Usually its ClusterRole or ClusterRoleBinding \
        was deleted.";
}
