name: evs.csi.huaweicloud.com
version: v0.1.11
source: [github.com/huaweicloud/huaweicloud-csi-driver@evs-0.1.11]
oldest: v0.1.0
mounts: [disk]
parameters:
  availability: {}
  dssId: {}
  iops: {}
  kmsId: {}
  scsi: {type: switch, bad: warn}
  throughput: {}
  type: {}
checks:
  - when: [type in GPSSD2 ESSD2]
    unless: [iops > 0]
    verdict: warn
    problem: GPSSD2 and ESSD2 disks need a number in iops
    fix: 'Add iops, such as iops: "3000".'
# It provisions any access mode, and its own examples ask for ReadWriteMany.
claims:
  unsupported: [clone, attributesClass]
  checks:
    - when: [claim.size > 32Ti]
      verdict: warn
      problem: the largest disk is 32Ti
      fix: Request 32Ti or less.
placement:
  attaches: true
  within: zone
