name: csi.vsphere.vmware.com
version: v3.7.3
# One name covers the vanilla, supervisor and guest flavours, so these are the keys of all three.
unknownKeys: refused
anyCaseKeys: true
parameters:
  storagePolicyName: {}
  datastoreURL: {}
  fstype: {}
  storagePolicyID: {}
  storagePool: {}
  csi.vsphere.k8s.io/linked-clone: {}
  storageTopologyType: {}
  hostLocal: {oneOf: ['true'], anyCase: true}
  hostLocalPolicy: {oneOf: ['true'], anyCase: true}
  svStorageClass: {type: non-empty}
refusedKeys: [csimigration, datastore-migrationparam, diskformat-migrationparam]
claims:
  checks:
    - when: [claim.accessModes in ReadWriteOnce ReadWriteOncePod, claim.volumeMode in Filesystem, class.fstype in nfs4 nfs]
      problem: a ReadWriteOnce claim gets a block disk, which cannot have the class's filesystem type nfs4 or nfs
      fix: Use ReadWriteMany for a file volume, or a class with ext4 or xfs.
    - when: [claim.accessModes in ReadWriteOnce ReadWriteOncePod, claim.volumeMode in Filesystem, class.fstype set]
      unless: [class.fstype in ext3 ext4 xfs nfs4 nfs, 'class.fstype matches (?i)^ntfs$']
      problem: a ReadWriteOnce claim needs a class whose fstype is ext3, ext4, xfs or ntfs
      fix: Use a class with one of those.
    - when: [claim.accessModes in ReadOnlyMany ReadWriteMany, claim.volumeMode in Filesystem, class.fstype set]
      unless: [class.fstype in nfs4 nfs ext4]
      problem: ReadWriteMany and ReadOnlyMany get a file volume, which needs a class whose fstype is nfs4, not xfs or another disk format
      fix: Use a class with nfs4 or no fstype, or ReadWriteOnce.
    - when: [claim.accessModes in ReadOnlyMany ReadWriteMany, claim.accessModes in ReadWriteOnce, claim.volumeMode in Filesystem]
      problem: ReadWriteOnce cannot be listed together with ReadWriteMany or ReadOnlyMany
      fix: Keep one access mode.
    - when: [claim.accessModes in ReadOnlyMany ReadWriteMany, claim.volumeMode in Block]
      verdict: warn
      problem: only a supervisor with shared disks serves a Block claim as ReadWriteMany or ReadOnlyMany
      fix: Use ReadWriteOnce.
