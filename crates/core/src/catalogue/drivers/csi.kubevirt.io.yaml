# It runs in a guest cluster, and makes a DataVolume in the infrastructure cluster for each volume.
name: csi.kubevirt.io
# It has no tagged release.
version: June 2026
source: [github.com/kubevirt/csi-driver@27b52aa22da7]
parameters:
  infraStorageClassName: {}
  bus: {}
ignoredKeys:
  - keys: [storageClassName, storageClass, infraStorageClass]
    result: volumes get the default class of the infrastructure cluster
    fix: Rename it to infraStorageClassName.
mounts: [disk]
placement:
  attaches: true
claims:
  checks:
    - when: [claim.accessModes in ReadWriteMany ReadOnlyMany, claim.volumeMode in Filesystem]
      since: March 2024
      problem: ReadWriteMany and ReadOnlyMany need volumeMode Block
      fix: Use ReadWriteOnce, or a class of a shared-filesystem driver.
