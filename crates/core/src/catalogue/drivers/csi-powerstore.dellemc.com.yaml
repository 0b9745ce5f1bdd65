name: csi-powerstore.dellemc.com
version: v2.16.0
source: [github.com/dell/csi-powerstore]
oldest: v2.3.0
parameters:
  arrayID: {type: non-empty}
  arrayIP: {}
  nasName: {}
  nfsAcls: {}
  allowRoot: {}
  FsType: {}
  csi.dell.com/: {prefix: true}
  # The driver can be given another prefix, so the checks on these keys only warn.
  replication.storage.dell.com/: {prefix: true}
  replication.storage.dell.com/isReplicationEnabled: {type: switch, bad: warn}
  replication.storage.dell.com/mode: {oneOf: [ASYNC, SYNC, METRO], anyCase: true, allowEmpty: true, bad: warn}
  replication.storage.dell.com/remoteSystem: {}
  replication.storage.dell.com/rpo: {}
  replication.storage.dell.com/volumeGroupPrefix: {}
checks:
  - when: [arrayIP present]
    unless: [arrayID present]
    problem: arrayIP is refused
    fix: Replace it with arrayID, which is the array's global ID.
  - when: [replication.storage.dell.com/isReplicationEnabled in true]
    unless: [replication.storage.dell.com/remoteSystem present]
    verdict: warn
    problem: replication needs a remote system
    fix: Add replication.storage.dell.com/remoteSystem.
  - when: [replication.storage.dell.com/isReplicationEnabled in true]
    unless: [replication.storage.dell.com/volumeGroupPrefix present, 'replication.storage.dell.com/mode matches (?i)^metro$']
    verdict: warn
    problem: replication needs a prefix for its volume groups, except in METRO mode
    fix: Add replication.storage.dell.com/volumeGroupPrefix.
  - when: [replication.storage.dell.com/isReplicationEnabled in true]
    unless: [replication.storage.dell.com/rpo present, 'replication.storage.dell.com/mode matches (?i)^(metro|sync)$']
    verdict: warn
    problem: asynchronous replication needs a recovery point objective
    fix: 'Add replication.storage.dell.com/rpo, such as Five_Minutes.'
mounts: [disk, nfs]
claims:
  checks:
    - when: [claim.volumeMode in Block, FsType in nfs]
      problem: an NFS class cannot create Block volumes
      fix: Use volumeMode Filesystem, or a class without FsType nfs.
    - when: [claim.accessModes in ReadWriteMany, claim.volumeMode in Filesystem]
      unless: [class.fstype in nfs ocfs2 gfs2]
      verdict: warn
      problem: a ReadWriteMany filesystem needs NFS, as nodes cannot share the filesystem of a block volume
      fix: 'Use ReadWriteOnce, or a class with csi.storage.k8s.io/fstype: nfs.'
    - when: [claim.size < 1536Mi, claim.volumeMode in Filesystem, class.fstype in nfs]
      verdict: warn
      problem: the smallest NFS volume is 1.5Gi, unless the driver is set to round sizes up
      fix: Request at least 1536Mi.
    - when: [claim.size > 256Ti]
      problem: a volume is at most 256Ti
      fix: Request 256Ti or less.
