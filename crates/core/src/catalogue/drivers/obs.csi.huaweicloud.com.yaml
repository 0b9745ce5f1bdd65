name: obs.csi.huaweicloud.com
version: v0.1.4
source: [github.com/huaweicloud/huaweicloud-csi-driver@obs-0.1.4]
parameters:
  acl:
    oneOf: [private, public-read, public-read-write, public-read-delivered, public-read-write-delivered, bucket-owner-full-control]
    allowEmpty: true
    bad: warn
claims:
  unsupported: [snapshot, clone, attributesClass]
  checks:
    - when: [claim.volumeMode in Block]
      verdict: warn
      problem: the node plugin mounts only filesystems, so a pod cannot use a Block volume
      fix: Use volumeMode Filesystem, or a class of another driver.
volumes:
  block: []
placement:
  attaches: true
