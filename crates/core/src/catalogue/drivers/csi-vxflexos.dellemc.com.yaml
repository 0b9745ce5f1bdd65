# PowerFlex.
name: csi-vxflexos.dellemc.com
version: v2.16.1
source: [github.com/dell/csi-powerflex]
oldest: v2.3.0
parameters:
  # These two are read when a volume is attached.
  bandwidthLimitInKbps: {type: integer, allowEmpty: true, bad: warn}
  iopsLimit: {type: integer, allowEmpty: true, bad: warn}
  thickprovisioning: {type: boolean-switch, bad: warn}
  storagepool: {}
  protectiondomain: {}
  # The array is found under any spelling, but only this one turns off the zones of the driver's Secret.
  systemID: {}
  systemId: {}
  systemid: {}
  SystemID: {}
  mkfsFormatOption: {}
  nasName: {}
  path: {}
  softLimit: {}
  gracePeriod: {}
  replication.storage.dell.com/: {prefix: true}
checks:
  # The provisioner's Secret is merged into the parameters, and a zone has a pool of its own.
  - when: [systemID present]
    unless: [storagepool present, secret.provisioner set]
    problem: the class names no storage pool
    fix: Add storagepool, in lower case.
mounts: [disk, nfs]
placement:
  attaches: true
claims:
  checks:
    - when: [claim.accessModes in ReadWriteMany, claim.volumeMode in Filesystem]
      unless: [class.fstype in nfs]
      verdict: warn
      problem: a ReadWriteMany filesystem needs NFS, so the PVC would bind and its pods would not start
      fix: 'Use ReadWriteOnce, or a class with csi.storage.k8s.io/fstype: nfs.'
    # Sizes are rounded up to 8Gi, so a smaller request may reach the source's size.
    - when: [claim.size > claim.sourceSize, claim.sourceSize multipleOf 8Gi]
      unless: [class.fstype in nfs]
      problem: a clone must have the same size as its source
      fix: Request the capacity of the source volume, and expand the clone afterwards.
