name: rbd.csi.ceph.com
version: v3.12.2
source: [github.com/ceph/ceph-csi, github.com/ceph/ceph-csi@d6aeb859b2e0]
oldest: v3.6.1
anyPrefix: true
parameters:
  clusterID: {required: true, type: non-empty}
  pool: {type: non-empty}
  topologyConstrainedPools: {type: json-array, allowEmpty: true, bad: warn}
  dataPool: {type: non-empty}
  radosNamespace: {type: non-empty}
  volumeNamePrefix: {type: non-empty}
  imageFeatures: {list: true, oneOf: [layering, exclusive-lock, object-map, fast-diff, journaling, deep-flatten]}
  mounter: {oneOf: [rbd, rbd-nbd], allowEmpty: true, bad: warn}
  encrypted: {type: boolean}
  stripeUnit: {type: integer, min: 0}
  stripeCount: {type: integer, min: 0}
  objectSize:
    oneOf: ['4096', '8192', '16384', '32768', '65536', '131072', '262144', '524288', '1048576', '2097152', '4194304', '8388608', '16777216', '33554432']
    expects: a power of two from 4096 to 33554432
  encryptionType: {}
  encryptionKMSID: {}
  imageFormat: {}
  mkfsOptions: {}
  mapOptions: {}
  unmapOptions: {}
  tryOtherMounters: {}
  cephLogDir: {}
  cephLogStrategy: {}
  encryptionCipher: {}
  encryptionKeySize: {}
  encryptionSectorSize: {}
  integrityMode: {}
  baseIops: {}
  maxIops: {}
  iopsPerGiB: {}
  baseBps: {}
  maxBps: {}
  bpsPerGiB: {}
  baseReadIops: {}
  maxReadIops: {}
  readIopsPerGiB: {}
  baseWriteIops: {}
  maxWriteIops: {}
  writeIopsPerGiB: {}
  baseReadBps: {}
  maxReadBps: {}
  readBpsPerGiB: {}
  baseWriteBps: {}
  maxWriteBps: {}
  writeBpsPerGiB: {}
  baseVolSizeBytes: {}
  # The first spelling of those limits.
  BaseReadIops: {}
  BaseWriteIops: {}
  BaseReadBytesPerSecond: {}
  BaseWriteBytesPerSecond: {}
  ReadIopsPerGiB: {}
  WriteIopsPerGiB: {}
  ReadBpsPerGiB: {}
  WriteBpsPerGiB: {}
  BaseVolSizeBytes: {}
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
  - when: [topologyConstrainedPools unset]
    unless: [pool present]
    problem: the class names no pool
    fix: Add pool.
  - when: [encryptionType present, encrypted true]
    unless: [encryptionType in block file]
    problem: encryptionType must be block or file
    fix: Use one of these values.
  - when: [stripeUnit set, stripeCount unset]
    problem: stripeUnit needs stripeCount
    fix: Set both or neither.
  - when: [stripeCount set, stripeUnit unset]
    problem: stripeCount needs stripeUnit
    fix: Set both or neither.
  - when: ['imageFeatures matches object-map']
    unless: ['imageFeatures matches exclusive-lock']
    problem: the image feature object-map needs exclusive-lock
    fix: Add exclusive-lock to imageFeatures.
  - when: ['imageFeatures matches journaling']
    unless: ['imageFeatures matches exclusive-lock']
    problem: the image feature journaling needs exclusive-lock
    fix: Add exclusive-lock to imageFeatures.
  - when: ['imageFeatures matches fast-diff']
    unless: ['imageFeatures matches object-map']
    problem: the image feature fast-diff needs object-map
    fix: Add object-map to imageFeatures.
  - when: ['imageFeatures matches journaling']
    unless: [mounter in rbd-nbd]
    problem: the image feature journaling needs mounter rbd-nbd
    fix: 'Add mounter: rbd-nbd, or remove journaling.'
  - when: [radosNamespace set]
    verdict: warn
    problem: radosNamespace has no effect, as images are created in the namespace that the driver's configuration has for clusterID
    fix: Remove it, and use the clusterID of that namespace. Rook shows it in the status of the CephBlockPoolRadosNamespace.
claims:
  checks:
    - when: [claim.accessModes in ReadOnlyMany, claim.source unset]
      problem: ReadOnlyMany needs a snapshot or PVC to copy from, since the volume would stay empty
      fix: Set spec.dataSource, or remove ReadOnlyMany.
    - when: [claim.accessModes in ReadWriteMany, claim.volumeMode in Filesystem]
      unless: [claim.accessModes in ReadWriteOnce ReadWriteOncePod ReadOnlyMany]
      problem: RBD supports ReadWriteMany as a raw Block device only
      fix: Use ReadWriteOnce, or a CephFS class.
    # Other requests are rounded up, and may then reach the source's size.
    - when: [claim.size < claim.sourceSize, claim.size multipleOf 1Gi]
      problem: a clone cannot be smaller than its source volume
      fix: Request the capacity of the source volume.
    - when: [claim.attributesClass set]
      verdict: warn
      problem: a VolumeAttributesClass needs Ceph CSI v3.17 or later
      fix: Remove volumeAttributesClassName, unless your driver is that new.
placement:
  attaches: true
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^fargate$'
      problem: Fargate runs no DaemonSet, so it does not have the driver's node plugin
      fix: Run the pod on EC2 nodes, or use EFS.
mounts: [disk]
defaultFilesystem: ext4 # Releases from before 2022 opened each new volume to all users.
volumes:
  filesystem: [ReadWriteOnce, ReadOnlyMany]
  checks:
    - when: [volume.handle set]
      unless: [volume.attributes.staticVolume|volume.attributes.migration true, 'volume.handle matches ^[0-9a-f]{4}-[0-9a-f]{4}-.*-[0-9a-f]{16}-']
      problem: without the attribute staticVolume the driver reads volumeHandle as one of its own IDs, not as an image's name
      fix: 'Add staticVolume: "true".'
    - when: [volume.attributes.pool unset, volume.attributes.staticVolume true]
      problem: the node cannot mount a PV without the attribute pool
      fix: Add pool, with the image's pool.
    - when: [volume.attributes.clusterID unset, volume.attributes.staticVolume true]
      problem: the node cannot mount a PV without the attribute clusterID
      fix: Add clusterID, with the cluster's ID in the driver's configuration.
    - when: [volume.secret.node-stage unset]
      problem: the node needs a Secret to reach Ceph
      fix: Add nodeStageSecretRef.
