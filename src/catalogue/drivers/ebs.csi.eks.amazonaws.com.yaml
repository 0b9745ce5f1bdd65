name: ebs.csi.eks.amazonaws.com
version: EKS Auto Mode user guide, December 2024
unconfirmed: true
anyCaseKeys: true
parameters:
  type: {oneOf: [gp2, gp3, io1, io2, sc1, st1, standard, sbg1, sbp1], allowEmpty: true}
  iops: {type: integer}
  iopsPerGB: {type: integer}
  throughput: {type: integer}
  encrypted: {oneOf: ['true', 'false']}
  allowAutoIOPSPerGBIncrease: {oneOf: ['true', 'false']}
  blockExpress: {oneOf: ['true', 'false']}
  ext4BigAlloc: {oneOf: ['true', 'false']}
  kmsKeyId: {}
  blockSize: {}
  inodeSize: {}
  bytesPerInode: {}
  numberOfInodes: {}
  ext4ClusterSize: {}
  fstype: {}
  tagSpecification: {prefix: true}
checks:
  - when: [ext4ClusterSize set]
    unless: [ext4BigAlloc true]
    problem: ext4ClusterSize needs ext4BigAlloc
    fix: 'Add ext4BigAlloc: "true", or remove ext4ClusterSize.'
  - when: [type in io1 io2]
    unless: [iops|iopsPerGB > 0]
    problem: EC2 refuses io1 and io2 volumes without iops or iopsPerGB
    fix: 'Add iops or iopsPerGB, such as iopsPerGB: "50".'
  - when: [class.fstype set]
    unless: ['class.fstype matches (?i)^(ext2|ext3|ext4|xfs)$']
    verdict: warn
    problem: the node plugin mounts only ext2, ext3, ext4, xfs, so claims would bind and pods would not start
    fix: Use one of those filesystem types.
claims:
  filesystem: [ReadWriteOnce]
