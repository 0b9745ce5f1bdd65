name: blockvolume.csi.oraclecloud.com
version: v1.35.0
source: [github.com/oracle/oci-cloud-controller-manager]
oldest: v1.22.0
# The chart's customHandle.
anyPrefix: true
parameters:
  attachment-type: {oneOf: [iscsi, paravirtualized], anyCase: true}
  vpusPerGB: {type: integer, min: 0, max: 120}
  kms-key-id: {}
  oci.oraclecloud.com/initial-defined-tags-override: {type: json, allowEmpty: true}
  oci.oraclecloud.com/initial-freeform-tags-override: {type: json, allowEmpty: true}
checks:
  - when: [class.fstype set]
    unless: [class.fstype in ext3 ext4 xfs]
    verdict: warn
    problem: the node plugin uses ext4 instead of any type other than ext3, ext4 and xfs
    fix: Use one of those filesystem types.
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce, ReadWriteMany]
  checks:
    - when: [claim.volumeMode in Block, vpusPerGB > 29]
      verdict: warn
      problem: a Block PVC cannot use an ultra high performance volume
      fix: Use volumeMode Filesystem, or a class with vpusPerGB of 20 or less.
    - when: [claim.size > 32Ti]
      verdict: warn
      problem: the largest volume is 32Ti
      fix: Request 32Ti or less.
placement:
  attaches: true
  within: zone
