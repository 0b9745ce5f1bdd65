name: cephfs.csi.ceph.com
version: v3.12.2
source: [github.com/ceph/ceph-csi]
oldest: v3.6.1
anyPrefix: true
parameters:
  clusterID: {required: true, type: non-empty}
  fsName: {required: true, type: non-empty}
  pool: {type: non-empty}
  kernelMountOptions: {type: non-empty}
  fuseMountOptions: {type: non-empty}
  volumeNamePrefix: {type: non-empty}
  mounter: {oneOf: [kernel, fuse]}
  backingSnapshot: {type: boolean}
  encrypted: {type: boolean}
  encryptionType: {}
  encryptionKMSID: {}
  topologyConstrainedPools: {}
ignoredKeys:
  - keys: [subvolumeGroup]
    result: volumes are created in the group that the driver's configuration has for clusterID
    fix: Remove it, and use the clusterID of that group. Rook shows it in the status of the CephFilesystemSubVolumeGroup.
checks:
  - when: [secret.provisioner unset]
    problem: the driver needs a provisioner Secret to reach Ceph
    fix: Add csi.storage.k8s.io/provisioner-secret-name and csi.storage.k8s.io/provisioner-secret-namespace.
  - when: [secret.node-stage unset, secret.provisioner set]
    verdict: warn
    problem: without a node-stage Secret, PVCs bind and nodes cannot mount them
    fix: Add csi.storage.k8s.io/node-stage-secret-name and csi.storage.k8s.io/node-stage-secret-namespace.
  - when: [class.allowVolumeExpansion true, secret.controller-expand unset]
    verdict: warn
    problem: the class allows expansion, but the resizer gets no Ceph credentials
    fix: Add csi.storage.k8s.io/controller-expand-secret-name and csi.storage.k8s.io/controller-expand-secret-namespace.
  - when: [encryptionType present, encrypted present]
    unless: [encryptionType in file]
    problem: encryptionType must be file
    fix: 'Set encryptionType: file.'
  - when: [topologyConstrainedPools set]
    verdict: warn
    problem: CephFS does not support topologyConstrainedPools, and refuses requests that carry topology
    fix: Remove topologyConstrainedPools.
  - when: [class.mountOptions in debug]
    unless: [mounter in fuse]
    verdict: warn
    problem: the kernel client refuses the mount option debug, so PVCs bind and pods cannot mount them
    fix: Remove debug from mountOptions.
claims:
  block: []
  checks:
    - when: [claim.accessModes in ReadOnlyMany, claim.source unset]
      problem: ReadOnlyMany needs a snapshot or PVC to copy from, since the volume would stay empty
      fix: Set spec.dataSource, or remove ReadOnlyMany.
    - when: [claim.volumeMode in Filesystem, backingSnapshot true]
      unless: [claim.source in snapshot]
      problem: a class with backingSnapshot needs a snapshot as the PVC's source
      fix: Set spec.dataSource to a VolumeSnapshot, or use another class.
    - when: [claim.accessModes present, claim.source in snapshot, backingSnapshot true]
      unless: [claim.accessModes in ReadOnlyMany]
      problem: a class with backingSnapshot supports ReadOnlyMany only
      fix: Use ReadOnlyMany, or a class without backingSnapshot.
    # Other requests are rounded up, and may then reach the source's size.
    - when: [claim.size < claim.sourceSize, claim.size multipleOf 1Gi]
      problem: a clone cannot be smaller than its source volume
      fix: Request the capacity of the source volume.
    - when: [claim.attributesClass set]
      verdict: warn
      problem: a VolumeAttributesClass needs a release of Ceph CSI from July 2026 or later
      fix: Remove volumeAttributesClassName, unless your driver is that new.
# Rook has its volumes attached, and Ceph's own manifests do not.
placement:
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^fargate$'
      problem: Fargate runs no DaemonSet, so it does not have the driver's node plugin
      fix: Run the pod on EC2 nodes, or use EFS.
mounts: [ceph]
volumes:
  block: []
  checks:
    - when: [volume.handle set]
      unless: [volume.attributes.staticVolume true, volume.attributes.monitors set, 'volume.handle matches ^[0-9a-f]{4}-[0-9a-f]{4}-.*-[0-9a-f]{16}-']
      problem: without the attribute staticVolume the driver reads volumeHandle as one of its own IDs, and cannot find the volume
      fix: 'Add staticVolume: "true" and rootPath.'
    - when: [volume.attributes.rootPath unset, volume.attributes.staticVolume true]
      problem: the node cannot mount a PV without the attribute rootPath
      fix: Add rootPath, with the directory to mount, such as /volumes/shop.
    - when: [volume.attributes.clusterID unset, volume.attributes.staticVolume true]
      problem: the node cannot mount a PV without the attribute clusterID
      fix: Add clusterID, with the cluster's ID in the driver's configuration.
    - when: [volume.secret.node-stage unset]
      problem: the node needs a Secret to reach Ceph
      fix: Add nodeStageSecretRef.
