name: vpc.block.csi.ibm.io
version: v5.2.21
source: [github.com/kubernetes-sigs/ibm-vpc-block-csi-driver]
oldest: v4.4.1
unknownKeys: refused
parameters:
  profile: {required: true, oneOf: [general-purpose, 5iops-tier, 10iops-tier, custom, sdp], grows: true}
  encrypted: {oneOf: ['true', 'false']}
  resourceGroup: {pattern: '^.{0,32}$', expects: the ID of a resource group in at most 32 characters}
  throughput: {type: integer, allowEmpty: true}
  zone: {refersTo: zone}
  billingType: {}
  classVersion: {}
  encryptionKey: {}
  generation: {}
  iops: {}
  region: {}
  tags: {}
refusedKeys: [iopsPerGB, sizeRange, sizeIOPSRange]
checks:
  - when: [class.fstype set]
    unless: [class.fstype in ext2 ext3 ext4 xfs]
    verdict: warn
    problem: a Filesystem PVC is provisioned only with ext2, ext3, ext4 or xfs
    fix: Use one of those filesystem types.
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  unsupported: [clone, attributesClass]
volumes:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
placement:
  attaches: true
  within: zone
