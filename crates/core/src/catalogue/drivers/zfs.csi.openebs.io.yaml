name: zfs.csi.openebs.io
version: v2.6.2
source: [github.com/openebs/zfs-localpv]
oldest: v2.1.0
anyCaseKeys: true
parameters:
  poolname: {}
  poolpattern: {}
  fstype: {}
  recordsize: {}
  volblocksize: {}
  keylocation: {}
  atime: {}
  logbias: {}
  node: {}
  wait: {}
  compression:
    pattern: '^(on|off|lzjb|zle|lz4|gzip(-[1-9])?|zstd(-fast|-[1-9]|-1[0-9])?)$'
    expects: one of on, off, lzjb, zle, lz4, gzip, gzip-1 to gzip-9, zstd, zstd-fast, zstd-1 to zstd-19
    allowEmpty: true
  dedup: {oneOf: ['on', 'off'], allowEmpty: true}
  encryption:
    oneOf: ['on', 'off', aes-128-ccm, aes-192-ccm, aes-256-ccm, aes-128-gcm, aes-192-gcm, aes-256-gcm]
    allowEmpty: true
  keyformat: {oneOf: [passphrase, raw, hex], allowEmpty: true}
  quotatype: {oneOf: [quota, refquota], allowEmpty: true}
  scheduler: {oneOf: [CapacityWeighted, VolumeWeighted, SpaceWeighted], allowEmpty: true, bad: warn}
  thinprovision: {oneOf: ['yes', 'no'], allowEmpty: true}
  shared: {oneOf: ['yes', 'no'], allowEmpty: true}
checks:
  - when: [poolname|poolpattern unset, fstype|compression|dedup|recordsize|volblocksize|thinprovision|shared present]
    problem: the class names no pool in poolname
    fix: Add poolname.
  # A class that says nothing of its volumes may be meant for static PVs.
  - when: [poolname|poolpattern unset]
    unless: [fstype|compression|dedup|recordsize|volblocksize|thinprovision|shared present]
    verdict: warn
    problem: the class names no pool in poolname
    fix: Add poolname.
  - when: [class.fstype in zfs, fstype unset]
    verdict: warn
    problem: only the bare key fstype chooses a ZFS dataset, so this creates a zvol
    fix: 'Write it as fstype: zfs.'
claims:
  unsupported: [attributesClass]
  checks:
    - when: [claim.size > claim.sourceSize]
      problem: a clone must have the same size as its source
      fix: Request the capacity of the source volume, and expand the clone afterwards.
    # Other requests are rounded up, and may then reach the source's size.
    - when: [claim.size < claim.sourceSize, claim.size multipleOf 1Gi]
      problem: a clone cannot be smaller than its source volume
      fix: Request the capacity of the source volume.
    - when: [claim.volumeMode in Block, fstype in zfs, claim.source unset]
      verdict: warn
      problem: fstype zfs creates a dataset, which has no device, so a Block PVC would bind and its pod would not start
      fix: Use volumeMode Filesystem, or a class without fstype zfs.
placement:
  attaches: false
  within: node
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^fargate$'
      problem: Fargate runs no DaemonSet, so it does not have the driver's node plugin
      fix: Run the pod on EC2 nodes, or use EFS.
