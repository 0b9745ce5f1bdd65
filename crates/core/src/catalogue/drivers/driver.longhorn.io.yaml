name: driver.longhorn.io
version: v1.12.1
source: [github.com/longhorn/longhorn-manager, github.com/longhorn/longhorn-share-manager]
oldest: v1.2.4
parameters:
  numberOfReplicas: {type: integer, min: 0, max: 20}
  staleReplicaTimeout: {type: integer}
  dataLayout.dataChunks: {type: integer, min: 0, max: 31, since: v1.12.1}
  dataLayout.parityChunks: {type: integer, min: 0, max: 31, since: v1.12.1}
  dataLayout.stripSizeKB: {type: integer, since: v1.12.1}
  migratable: {type: boolean}
  encrypted: {type: boolean}
  disableRevisionCounter: {type: boolean}
  # The driver overwrites these for ReadWriteMany and ReadWriteOncePod claims.
  share: {type: boolean, bad: warn}
  exclusive: {type: boolean, bad: warn}
  dataLocality: {oneOf: [disabled, best-effort, strict-local]}
  replicaAutoBalance: {oneOf: [ignored, disabled, least-effort, best-effort]}
  replicaSoftAntiAffinity: {oneOf: [ignored, enabled, disabled]}
  replicaZoneSoftAntiAffinity: {oneOf: [ignored, enabled, disabled]}
  replicaDiskSoftAntiAffinity: {oneOf: [ignored, enabled, disabled]}
  unmapMarkSnapChainRemoved: {oneOf: [ignored, enabled, disabled]}
  freezeFilesystemForSnapshot: {oneOf: [ignored, enabled, disabled], since: v1.7.0}
  dataEngine: {oneOf: [v1, v2], allowEmpty: true}
  frontend: {oneOf: [blockdev, iscsi, nvmf, ublk], grows: true, allowEmpty: true, since: v1.9.0}
  recurringJobSelector: {type: json-array}
  backupBlockSize: {type: quantity, min: 0, max: 16777216, expects: 2Mi or 16Mi, allowEmpty: true, since: v1.10.0}
  ublkQueueDepth: {type: integer, min: 0, since: v1.11.0}
  ublkNumberOfQueue: {type: integer, min: 0, since: v1.11.0}
  nvmeTcpNrIoQueues: {}
  volumeTopology: {}
  strictTopology: {type: switch, unless: [dataLocality in strict-local]}
  dataLayout.type: {oneOf: [replicated, sharded], allowEmpty: true, since: v1.12.1}
  dataLayout.mode: {oneOf: [raid1, erasureCoding], allowEmpty: true, since: v1.12.1}
  # Read only for a claim with a source.
  cloneMode: {oneOf: [full-copy, linked-clone], allowEmpty: true, bad: warn}
  backingImageDataSourceParameters: {type: json, allowEmpty: true, unless: [backingImage unset]}
  diskSelector: {}
  nodeSelector: {}
  fromBackup: {}
  backupTargetName: {}
  dataSource: {}
  backingImage: {}
  backingImageDataSourceType: {}
  backingImageChecksum: {}
  backingImageMinNumberOfCopies: {}
  backingImageNodeSelector: {}
  backingImageDiskSelector: {}
  fsType: {}
  mkfsParams: {}
  nfsOptions: {}
  shareManagerNodeSelector: {}
  shareManagerTolerations: {}
  storageCapacityMode: {}
  recurringJobs: {}
  backendStoreDriver: {}
ignoredKeys:
  - keys: [replicas, replicaCount]
    result: it does not set the number of replicas
    fix: Use numberOfReplicas.
checks:
  - when: [numberOfReplicas > 1, dataLocality in strict-local]
    problem: dataLocality strict-local needs numberOfReplicas 1
    fix: 'Set numberOfReplicas: "1", or use best-effort.'
  - when: [dataLocality in strict-local]
    unless: [numberOfReplicas > 0]
    verdict: warn
    problem: dataLocality strict-local needs one replica, and without numberOfReplicas the global setting (3 as shipped) decides
    fix: 'Add numberOfReplicas: "1".'
  - when: [share true, exclusive true]
    since: v1.11.0
    problem: share and exclusive cannot both be true
    fix: Remove both. The driver sets them.
  - when: [volumeTopology set]
    unless: [volumeTopology in any]
    verdict: warn
    problem: no release up to v1.12.1 reads volumeTopology, so it has no effect
    fix: Remove it, unless your Longhorn is newer.
  - when: [nvmeTcpNrIoQueues set]
    unless: [nvmeTcpNrIoQueues in 0]
    verdict: warn
    problem: no release up to v1.12.1 reads nvmeTcpNrIoQueues, so it has no effect
    fix: Remove it, unless your Longhorn is newer.
  - when: [recurringJobs set]
    since: v1.5.0
    problem: recurringJobs is ignored, so its snapshots and backups are not taken
    fix: Create RecurringJob objects, and name them in recurringJobSelector.
  - when: [backendStoreDriver in v2, dataEngine unset]
    since: v1.6.0
    problem: backendStoreDriver is ignored, so volumes get the v1 engine
    fix: Rename it to dataEngine.
  - when: [frontend in nvmf ublk]
    unless: [dataEngine in v2]
    since: v1.9.0
    problem: frontend nvmf and ublk need dataEngine v2
    fix: 'Set dataEngine: v2, or use blockdev.'
  - when: [frontend in iscsi, dataEngine in v2]
    since: v1.9.0
    problem: frontend iscsi needs dataEngine v1
    fix: Use blockdev or ublk.
  - when: [frontend in iscsi nvmf]
    since: v1.9.0
    problem: only the frontends blockdev and ublk can be attached, so PVCs bind and pods cannot mount them
    fix: Remove frontend.
  - when: [ublkQueueDepth > 0, ublkQueueDepth < 32]
    since: v1.11.0
    problem: ublkQueueDepth must be 0 or at least 32
    fix: Raise it to 32 or more.
  - when: [backupBlockSize > 0, backupBlockSize < 2Mi]
    since: v1.10.0
    problem: backupBlockSize must be 2Mi or 16Mi
    fix: Use one of these values.
  - when: [backupBlockSize > 2Mi, backupBlockSize < 16Mi]
    since: v1.10.0
    problem: backupBlockSize must be 2Mi or 16Mi
    fix: Use one of these values.
  - when: [dataLayout.type in sharded]
    unless: [dataEngine in v2]
    since: v1.12.1
    problem: a sharded layout needs dataEngine v2
    fix: 'Set dataEngine: v2.'
  - when: [numberOfReplicas > 1, dataLayout.type in sharded]
    since: v1.12.1
    problem: a sharded layout needs numberOfReplicas 1
    fix: Remove numberOfReplicas. Parity chunks protect the data.
  - when: [dataLocality in best-effort strict-local, dataLayout.type in sharded]
    since: v1.12.1
    problem: a sharded layout needs dataLocality disabled
    fix: Remove dataLocality.
  - when: [dataLayout.mode in raid1, dataLayout.type in sharded]
    since: v1.12.1
    problem: a sharded layout needs dataLayout.mode erasureCoding
    fix: Remove dataLayout.mode.
  - when: [dataLayout.type in sharded]
    unless: [dataLayout.dataChunks > 0]
    since: v1.12.1
    problem: a sharded layout needs dataLayout.dataChunks
    fix: Set it to 1 or more.
  - when: [dataLayout.type in sharded]
    unless: [dataLayout.parityChunks > 0]
    since: v1.12.1
    problem: a sharded layout needs dataLayout.parityChunks
    fix: Set it to 1 or more.
  - when: [dataLayout.type in sharded]
    unless: ['dataLayout.stripSizeKB matches ^\+?0*(4|8|16|32|64|128|256|512|1024)$']
    since: v1.12.1
    problem: a sharded layout needs dataLayout.stripSizeKB
    fix: Set it to a power of two from 4 to 1024.
  - when: [dataLayout.dataChunks|dataLayout.parityChunks|dataLayout.stripSizeKB > 0]
    unless: [dataLayout.type in sharded]
    since: v1.12.1
    problem: chunk counts and a strip size need a sharded layout
    fix: 'Set dataLayout.type: sharded, or remove them.'
  - when: [dataLayout.mode in erasureCoding]
    unless: [dataLayout.type in sharded]
    since: v1.12.1
    problem: erasure coding needs a sharded layout
    fix: 'Set dataLayout.type: sharded.'
  - when: [encrypted true, secret.node-stage|secret.node-publish unset]
    verdict: warn
    problem: encrypted volumes get their passphrase from a node Secret, and the class names none
    fix: Add csi.storage.k8s.io/node-stage-secret-name and csi.storage.k8s.io/node-stage-secret-namespace.
  - when: ['class.mountOptions matches (^|,)(nfsvers|vers|nconnect|noresvport|timeo|retrans|hard|soft|softerr|rsize|wsize|actimeo|nolock|lookupcache)(=|,|$)']
    verdict: warn
    problem: mountOptions are for the disk, even under an NFS share, so an NFS option keeps pods from starting
    fix: Move it to the parameter nfsOptions, which replaces all of the default NFS options.
  - when: [class.fstype in nfs nfs4]
    verdict: warn
    problem: the filesystem type is that of the disk, even under an NFS share, so PVCs would bind and pods would not start
    fix: Use ext4 or xfs. A ReadWriteMany PVC is shared over NFS with either.
claims:
  filesystem: [ReadWriteOnce, ReadWriteMany]
  block: [ReadWriteOnce, ReadWriteMany]
  unsupported: [attributesClass]
  checks:
    - when: [claim.accessModes in ReadWriteMany, dataLocality in strict-local]
      unless: [migratable true]
      # v1.7.0 to v1.7.2 lack the refusal too. Without it the share works until its node goes down.
      since: v1.6.4
      problem: ReadWriteMany cannot be used with dataLocality strict-local
      fix: Use ReadWriteOnce, or a class with best-effort locality.
    - when: [claim.accessModes in ReadWriteMany, claim.volumeMode in Block]
      unless: [migratable true]
      verdict: warn
      problem: without migratable, nodes treat a ReadWriteMany Block volume as an NFS share
      fix: 'Use a class with migratable: "true".'
    - when: [claim.size < 300Mi, claim.volumeMode in Filesystem, class.fstype in xfs, claim.source unset]
      # Sizes are rounded up to 2Mi first.
      unless: [claim.size > 298Mi]
      since: v1.6.3
      problem: xfs needs 300Mi or more
      fix: Request at least 300Mi.
    - when: [claim.size > claim.sourceSize]
      problem: a clone must have the same size as its source
      fix: Request the capacity of the source volume, and expand the clone afterwards.
    # Other requests are rounded up, and may then reach the source's size.
    - when: [claim.size < claim.sourceSize, claim.size multipleOf 2Mi, claim.size > 9Mi]
      problem: a clone cannot be smaller than its source volume
      fix: Request the capacity of the source volume.
    - when: [claim.source in clone, cloneMode in linked-clone]
      unless: [dataEngine in v2]
      problem: cloneMode linked-clone needs dataEngine v2
      fix: Use a class without cloneMode, or one with dataEngine v2.
    # A snapshot may stand for a backup, whose restore does not read cloneMode.
    - when: [claim.source in snapshot, cloneMode in linked-clone]
      unless: [dataEngine in v2]
      verdict: warn
      problem: cloneMode linked-clone needs dataEngine v2, unless the snapshot is a backup
      fix: Use a class without cloneMode, or one with dataEngine v2.
    - when: [claim.source in clone, cloneMode set]
      unless: [cloneMode in full-copy linked-clone]
      problem: cloneMode must be full-copy or linked-clone
      fix: Use a class with one of these filesystem types.
    - when: [claim.source in clone snapshot, dataLayout.type in sharded]
      since: v1.12.1
      problem: a sharded volume cannot be cloned into or restored into
      fix: Use a class without dataLayout.type sharded.
    # A restore from a backup takes the backup's size.
    - when: [claim.size multipleOf 2Mi, backupBlockSize multipleOf 16Mi, backupBlockSize > 0]
      unless: [claim.size multipleOf 16Mi, claim.source in snapshot, fromBackup set]
      since: v1.10.0
      problem: the size must be a multiple of backupBlockSize
      fix: Request a multiple of 16Mi.
    - when: [claim.size > 0, backupBlockSize multipleOf 16Mi, backupBlockSize > 0]
      unless: [claim.size multipleOf 2Mi, claim.source set, fromBackup set]
      verdict: warn
      problem: the size, once rounded up to 2Mi, must be a multiple of backupBlockSize
      fix: Request a multiple of 16Mi.
    - when: [claim.size > 0, encrypted true]
      unless: [claim.size > 16Mi]
      since: v1.6.0
      problem: an encrypted volume must be larger than its 16Mi header
      fix: Request more than 16Mi.
    - when: [claim.accessModes in ReadWriteMany, encrypted true, secret.node-publish unset, secret.node-stage set]
      unless: [migratable true]
      verdict: warn
      problem: the NFS server of an encrypted ReadWriteMany volume reads the passphrase from the node-publish Secret, and the class names none
      fix: Use a class that also has csi.storage.k8s.io/node-publish-secret-name and -namespace.
    - when: [claim.accessModes in ReadWriteOnce ReadWriteOncePod, encrypted true, secret.node-stage unset, secret.node-publish set]
      unless: [claim.accessModes in ReadWriteMany, share true]
      verdict: warn
      problem: the node reads the passphrase from the node-stage Secret, and the class names none
      fix: Use a class that also has csi.storage.k8s.io/node-stage-secret-name and -namespace.
defaultFilesystem: ext4
placement:
  attaches: true
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^fargate$'
      problem: Fargate runs no DaemonSet, so it does not have the driver's node plugin
      fix: Run the pod on EC2 nodes, or use EFS.
mounts: [disk, nfs]
