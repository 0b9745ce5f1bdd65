name: csi.vsphere.vmware.com
version: v3.7.3
source: [github.com/kubernetes-sigs/vsphere-csi-driver]
oldest: v2.2.4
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
  svStorageClass: {type: non-empty}
  csimigration: {}
  datastore-migrationparam: {}
  diskformat-migrationparam: {oneOf: [thin]}
# The in-tree plugin's keys, and the names that migration gives to its vSAN settings.
refusedKeys: [datastore, diskformat, hostFailuresToTolerate, forceProvisioning, cacheReservation, diskStripes,
  objectSpaceReservation, iopsLimit, hostfailurestotolerate-migrationparam, forceprovisioning-migrationparam,
  cachereservation-migrationparam, diskstripes-migrationparam, objectspacereservation-migrationparam, iopslimit-migrationparam]
checks:
  - when: [csimigration present]
    verdict: warn
    problem: csimigration and the -migrationparam keys are for migrated in-tree classes, and the driver's optional webhook refuses them
    fix: Remove them, and use datastoreURL or storagePolicyName.
  - when: [datastore-migrationparam|diskformat-migrationparam present]
    unless: [csimigration in true]
    problem: a -migrationparam key is refused unless csimigration is "true"
    fix: Remove it, and use datastoreURL or storagePolicyName.
claims:
  checks:
    - when: [claim.accessModes in ReadWriteOnce ReadWriteOncePod, claim.volumeMode in Filesystem, class.fstype in nfs4 nfs]
      problem: a ReadWriteOnce PVC gets a block disk, which cannot have the class's filesystem type nfs4 or nfs
      fix: Use ReadWriteMany for a file volume, or a class with ext4 or xfs.
    - when: [claim.accessModes in ReadWriteOnce ReadWriteOncePod, claim.volumeMode in Filesystem, class.fstype set]
      unless: [class.fstype in ext3 ext4 xfs nfs4 nfs, 'class.fstype matches (?i)^ntfs$']
      since: v3.0.0
      problem: a ReadWriteOnce PVC needs a class whose fstype is ext3, ext4, xfs or ntfs
      fix: Use a class with one of these filesystem types.
    - when: [claim.accessModes in ReadOnlyMany ReadWriteMany, claim.volumeMode in Filesystem, 'class.fstype matches (?i)^(nfs4?|ext4)$']
      unless: [class.fstype in nfs4 nfs ext4]
      since: v3.0.0
      problem: a file volume needs the class's fstype in lower case
      fix: Use a class with nfs4 or no fstype.
    # Releases before v3.0.0 provision it, and then cannot mount it.
    - when: [claim.accessModes in ReadOnlyMany ReadWriteMany, claim.volumeMode in Filesystem, class.fstype set]
      unless: ['class.fstype matches (?i)^(nfs4?|ext4)$']
      problem: ReadWriteMany and ReadOnlyMany get a file volume, which needs a class whose fstype is nfs4, not xfs or another disk format
      fix: Use a class with nfs4 or no fstype, or ReadWriteOnce.
    - when: [claim.accessModes in ReadOnlyMany ReadWriteMany, claim.accessModes in ReadWriteOnce, claim.volumeMode in Filesystem]
      problem: ReadWriteOnce cannot be listed together with ReadWriteMany or ReadOnlyMany
      fix: Keep only one access mode.
    - when: [claim.accessModes in ReadOnlyMany ReadWriteMany, claim.volumeMode in Block]
      verdict: warn
      problem: only a supervisor with shared disks supports a Block PVC as ReadWriteMany or ReadOnlyMany
      fix: Use ReadWriteOnce.
    # The next three only warn, as the supervisor and guest flavours ship with vSphere and may be ahead of any public release.
    - when: [claim.source in clone]
      verdict: warn
      problem: no public release of the driver can clone a volume
      fix: Take a VolumeSnapshot of the source, and restore that.
    - when: [claim.attributesClass set]
      verdict: warn
      problem: no public release of the driver takes a VolumeAttributesClass
      fix: Remove volumeAttributesClassName, and use a storage policy.
    - when: [claim.source in snapshot, claim.accessModes in ReadOnlyMany ReadWriteMany, claim.volumeMode in Filesystem]
      verdict: warn
      problem: ReadWriteMany and ReadOnlyMany get a file volume, which no public release of the driver can restore from a snapshot
      fix: Use ReadWriteOnce, or copy the data in with a Job.
    # A guest cluster rounds the request up first.
    - when: [claim.size present, claim.source in snapshot]
      unless: [claim.size multipleOf 1Mi]
      verdict: warn
      problem: a restore must request exactly the source volume's size, which is a whole number of MiB
      fix: Request the capacity of the source volume, in Mi or Gi.
placement:
  attaches: true
mounts: [disk, nfs]
