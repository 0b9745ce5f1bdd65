# Huawei Cloud CCE. One provisioner of its own serves several CSI drivers, and reads csi.storage.k8s.io/csi-driver-name.
name: everest-csi-provisioner
version: CCE, from Open Telekom Cloud's manual of April 2026
source: [github.com/opentelekomcloud-docs/cloud-container-engine@4863737383aa]
notCsi: true
unconfirmed: true
parameters:
  csi.storage.k8s.io/csi-driver-name: {pattern: '\.csi\.everest\.io$', expects: a driver such as disk.csi.everest.io}
claims:
  checks:
    - when:
        - claim.accessModes in ReadWriteMany
        - claim.volumeMode in Filesystem
        - csi.storage.k8s.io/csi-driver-name in disk.csi.everest.io local.csi.everest.io
      problem: EVS disks and local volumes do not support ReadWriteMany
      fix: Use ReadWriteOnce, or an SFS or SFS Turbo class.
