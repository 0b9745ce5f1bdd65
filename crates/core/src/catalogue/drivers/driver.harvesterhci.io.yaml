# It runs in a guest cluster, and makes a PVC in the Harvester cluster for each volume.
name: driver.harvesterhci.io
version: v0.2.9
source: [github.com/harvester/harvester-csi-driver]
oldest: v0.1.5
parameters:
  hostStorageClass: {}
  # Any other value means block.
  hostVolumeMode: {oneOf: [block, filesystem], allowEmpty: true, bad: warn}
ignoredKeys:
  - keys: [numberOfReplicas, dataLocality, diskSelector, nodeSelector, migratable, staleReplicaTimeout]
    result: the class in the Harvester cluster decides
    fix: Set it on a class in the Harvester cluster, and name that class in hostStorageClass.
mounts: [disk, nfs]
placement:
  attaches: true
claims:
  filesystem: [ReadWriteOnce, ReadWriteMany]
  block: [ReadWriteOnce, ReadWriteMany]
  unsupported: [clone]
  checks:
    - when: [claim.accessModes in ReadWriteMany, claim.source in snapshot]
      problem: a snapshot cannot be restored as ReadWriteMany
      fix: Use ReadWriteOnce.
