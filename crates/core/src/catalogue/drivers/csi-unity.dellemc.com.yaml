name: csi-unity.dellemc.com
version: v2.16.0
source: [github.com/dell/csi-unity]
oldest: v2.3.0
parameters:
  arrayId: {required: true, type: non-empty}
  storagePool: {required: true}
  protocol: {oneOf: [FC, iSCSI, NFS], allowEmpty: true}
  thinProvisioned: {type: boolean-switch, otherwise: true, bad: warn}
  isDataReductionEnabled: {type: boolean-switch, bad: warn}
  description: {}
  hostIOLimitName: {}
  hostIoSize: {}
  nasServer: {}
  tieringPolicy: {}
checks:
  # A clone or a restore gets the server of its source.
  - when: [protocol in NFS]
    unless: [nasServer present]
    verdict: warn
    problem: a new NFS volume needs nasServer
    fix: Add nasServer, with the ID of the NAS server.
mounts: [disk, nfs]
placement:
  attaches: true
claims:
  block: [ReadWriteOnce, ReadWriteMany]
  checks:
    - when: [claim.accessModes in ReadWriteMany ReadOnlyMany, claim.volumeMode in Filesystem]
      unless: [protocol in NFS]
      problem: a ReadWriteMany or ReadOnlyMany filesystem needs NFS
      fix: 'Use ReadWriteOnce, or a class with protocol: NFS.'
    - when: [claim.volumeMode in Block, protocol in NFS]
      problem: an NFS class cannot create Block volumes
      fix: Use volumeMode Filesystem, or a class with protocol FC or iSCSI.
