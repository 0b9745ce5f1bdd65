name: driver.longhorn.io
version: v1.12.1
parameters:
  numberOfReplicas: {type: integer, min: 0, max: 20}
  staleReplicaTimeout: {type: integer}
  dataLayout.dataChunks: {type: integer}
  dataLayout.parityChunks: {type: integer}
  dataLayout.stripSizeKB: {type: integer}
  migratable: {type: boolean}
  encrypted: {type: boolean}
  disableRevisionCounter: {type: boolean}
  share: {type: boolean}
  exclusive: {type: boolean}
  dataLocality: {oneOf: [disabled, best-effort, strict-local]}
  replicaAutoBalance: {oneOf: [ignored, disabled, least-effort, best-effort]}
  replicaSoftAntiAffinity: {oneOf: [ignored, enabled, disabled]}
  replicaZoneSoftAntiAffinity: {oneOf: [ignored, enabled, disabled]}
  replicaDiskSoftAntiAffinity: {oneOf: [ignored, enabled, disabled]}
  unmapMarkSnapChainRemoved: {oneOf: [ignored, enabled, disabled]}
  freezeFilesystemForSnapshot: {oneOf: [ignored, enabled, disabled]}
  dataEngine: {oneOf: [v1, v2], allowEmpty: true, bad: warn}
  frontend: {oneOf: [blockdev, iscsi, nvmf, ublk], grows: true, allowEmpty: true}
  recurringJobSelector: {type: json-array}
  backupBlockSize: {type: quantity, expects: 2Mi or 16Mi}
  ublkQueueDepth: {type: integer, min: 0}
  ublkNumberOfQueue: {type: integer, min: 0}
  nvmeTcpNrIoQueues: {type: integer, min: 0, max: 128}
  volumeTopology: {oneOf: [any, zonal, regional], allowEmpty: true}
  strictTopology: {type: switch}
  dataLayout.type: {oneOf: [replicated, sharded], bad: warn}
  dataLayout.mode: {oneOf: [raid1, erasureCoding], bad: warn}
  cloneMode: {oneOf: [full-copy, linked-clone], bad: warn}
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
    problem: share and exclusive cannot both be true
    fix: Remove both; the driver sets them.
  - when: [volumeTopology in zonal, replicaZoneSoftAntiAffinity in disabled]
    problem: volumeTopology zonal cannot be used with replicaZoneSoftAntiAffinity disabled
    fix: 'Set replicaZoneSoftAntiAffinity: enabled.'
  - when: [frontend in nvmf ublk]
    unless: [dataEngine in v2]
    problem: frontend nvmf and ublk need dataEngine v2
    fix: 'Set dataEngine: v2, or use blockdev.'
  - when: [frontend in iscsi, dataEngine in v2]
    problem: frontend iscsi needs dataEngine v1
    fix: Use blockdev, nvmf or ublk.
  - when: [nvmeTcpNrIoQueues > 0]
    unless: [dataEngine in v2]
    problem: nvmeTcpNrIoQueues needs dataEngine v2
    fix: 'Set dataEngine: v2, or remove nvmeTcpNrIoQueues.'
  - when: [ublkQueueDepth > 0, ublkQueueDepth < 32]
    problem: ublkQueueDepth must be 0 or at least 32
    fix: Raise it to 32 or more.
  - when: [backupBlockSize > 0]
    unless: [backupBlockSize in 2Mi 16Mi 2048Ki 16384Ki 2097152 16777216]
    problem: backupBlockSize must be 2Mi or 16Mi
    fix: Use one of those.
  - when: [encrypted true, secret.node-stage|secret.node-publish unset]
    verdict: warn
    problem: encrypted volumes get their passphrase from a node Secret, and the class names none
    fix: Add csi.storage.k8s.io/node-stage-secret-name and csi.storage.k8s.io/node-stage-secret-namespace.
claims:
  filesystem: [ReadWriteOnce, ReadWriteMany]
  block: [ReadWriteOnce, ReadWriteMany]
  checks:
    - when: [claim.accessModes in ReadWriteMany, dataLocality in strict-local]
      unless: [migratable true]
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
      problem: xfs needs 300Mi or more
      fix: Request at least 300Mi.
    - when: [claim.size > claim.sourceSize]
      problem: a clone must have the same size as its source
      fix: Request the source's size, and expand the clone afterwards.
