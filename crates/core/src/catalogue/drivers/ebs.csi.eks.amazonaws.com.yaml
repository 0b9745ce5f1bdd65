name: ebs.csi.eks.amazonaws.com
version: EKS Auto Mode user guide, December 2024
source: [github.com/awsdocs/amazon-eks-user-guide@4d52b4d05e34, github.com/aws/aws-sdk-go-v2@1278f1374a80]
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
    problem: the node plugin mounts only ext2, ext3, ext4, xfs, so PVCs would bind and pods would not start
    fix: Use one of those filesystem types.
  # These are from EC2's API reference and from its error "Throughput (MiBps) to iops ratio is too high".
  - when: [throughput > 0, throughput < 125, 'throughput matches ^\d+$']
    unless: [type in gp2 io1 io2 st1 sc1 standard]
    verdict: warn
    problem: EC2 refuses a throughput below 125 MiB/s
    fix: Remove throughput, or set it to 125 or more.
  - when: [throughput > 2000, 'throughput matches ^\d+$']
    unless: [type in gp2 io1 io2 st1 sc1 standard]
    verdict: warn
    problem: EC2 refuses a throughput above 2000 MiB/s
    fix: Set throughput to 2000 or less.
  - when: [throughput > 750, throughput < 2001]
    unless: [iops|iopsPerGB > 0, type in gp2 io1 io2 st1 sc1 standard]
    verdict: warn
    problem: EC2 gives gp3 at most 0.25 MiB/s for each IOPS, so throughput cannot be above 750 with the default of 3000 IOPS
    fix: Add iops, with at least four times the throughput.
  - when: [throughput > 750, throughput < 2001, iops > 0, iops < throughput*4]
    unless: [type in gp2 io1 io2 st1 sc1 standard]
    verdict: warn
    problem: EC2 gives gp3 at most 0.25 MiB/s for each IOPS, and this throughput is above that limit
    fix: Raise iops to at least four times the throughput.
claims:
  filesystem: [ReadWriteOnce]
  checks:
    - when: [claim.size > 16Ti, type in gp2 io1 st1 sc1]
      unless: [claim.attributesClass set]
      verdict: warn
      problem: EC2 gp2, io1, st1 and sc1 volumes can be at most 16Ti
      fix: Request 16Ti or less.
    - when: [claim.size > 1Ti, type in standard]
      unless: [claim.attributesClass set]
      verdict: warn
      problem: EC2 standard volumes can be at most 1Ti
      fix: Request 1Ti or less.
    - when: [claim.size > 64Ti]
      unless: [type in gp2 io1 st1 sc1 standard]
      verdict: warn
      problem: EC2 gp3 and io2 volumes can be at most 64Ti
      fix: Request 64Ti or less.
placement:
  attaches: true
  within: zone
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^(fargate|hybrid|ec2)$'
      problem: only EKS Auto Mode nodes attach these volumes
      fix: Run the pod on Auto Mode nodes.
    - label: eks.amazonaws.com/nodegroup
      matches: '.'
      problem: only EKS Auto Mode nodes attach these volumes, and those of a managed node group do not
      fix: Run the pod on Auto Mode nodes, or use a class of ebs.csi.aws.com.
volumes:
  filesystem: [ReadWriteOnce]
  checks:
    - when: ['volume.handle matches ^(aws:|arn:|snap-|/dev/)']
      problem: volumeHandle must be the volume's ID alone
      fix: Write it as vol-0123456789abcdef0.
