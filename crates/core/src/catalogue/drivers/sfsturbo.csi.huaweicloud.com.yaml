name: sfsturbo.csi.huaweicloud.com
version: v0.1.4
source: [github.com/huaweicloud/huaweicloud-csi-driver@sfsturbo-0.1.4]
oldest: v0.1.0
mounts: [nfs]
parameters:
  shareType: {oneOf: [STANDARD, PERFORMANCE], allowEmpty: true, bad: warn}
  availability: {}
claims:
  unsupported: [snapshot, clone, attributesClass]
  checks:
    - when: [claim.volumeMode in Block]
      verdict: warn
      problem: the node plugin mounts only filesystems, so a pod cannot use a Block volume
      fix: Use volumeMode Filesystem, or a class of another driver.
    - when: [claim.size > 32Ti]
      problem: the largest share is 32Ti
      fix: Request 32Ti or less.
volumes:
  block: []
placement:
  attaches: true
