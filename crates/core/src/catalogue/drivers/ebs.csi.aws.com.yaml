name: ebs.csi.aws.com
version: v1.64.0
source:
  - github.com/kubernetes-sigs/aws-ebs-csi-driver
  - github.com/aws/aws-sdk-go-v2@1278f1374a80
  - github.com/awsdocs/amazon-eks-user-guide@4d52b4d05e34
# The newest when EKS first offered Kubernetes 1.24.
oldest: v1.12.1
unknownKeys: refused
anyCaseKeys: true
parameters:
  type: {oneOf: [gp2, gp3, io1, io2, sc1, st1, standard, sbg1, sbp1], allowEmpty: true, bad: warn}
  iops: {type: integer}
  iopsPerGB: {type: integer}
  throughput: {type: integer}
  volumeInitializationRate: {type: integer, min: -2147483648, max: 2147483647, expects: a whole number}
  # A key forces encryption on.
  encrypted: {type: switch, unless: [kmsKeyId set]}
  # These two have nothing to raise without an IOPS setting.
  allowAutoIOPSPerGBIncrease: {type: switch, warnWhen: [iops|iopsPerGB unset]}
  allowAutoIOPSIncreaseOnModify: {type: switch, warnWhen: [iops|iopsPerGB unset]}
  blockAttachUntilInitialized: {type: switch}
  ext4BigAlloc: {type: switch}
  ext4EncryptionSupport: {type: switch}
  blockSize: {pattern: '^[A-Za-z0-9]*$', expects: letters and digits only}
  inodeSize: {pattern: '^[A-Za-z0-9]*$', expects: letters and digits only}
  bytesPerInode: {pattern: '^[A-Za-z0-9]*$', expects: letters and digits only}
  numberOfInodes: {pattern: '^[A-Za-z0-9]*$', expects: letters and digits only}
  ext4ClusterSize: {pattern: '^[A-Za-z0-9]*$', expects: letters and digits only}
  kmsKeyId: {}
  blockExpress: {}
  fstype: {}
  tagSpecification: {prefix: true, pattern: '=', expects: a tag written as key=value}
refusedKeys: [outpostArn]
checks:
  - when: [iops > 0, iopsPerGB > 0]
    problem: iops and iopsPerGB cannot both be set
    fix: Keep only one of them.
  - when: [iops|iopsPerGB|throughput > 2147483647]
    since: v1.30.0
    problem: iops, iopsPerGB and throughput cannot exceed 2147483647
    fix: Use a number that the volume type can deliver.
  - when: [blockExpress in true]
    unless: [type in io2]
    until: v1.46.0
    problem: blockExpress needs type io2
    fix: 'Remove blockExpress, or set type: io2.'
  - when: [ext4ClusterSize set]
    unless: [ext4BigAlloc true]
    problem: ext4ClusterSize needs ext4BigAlloc
    fix: 'Add ext4BigAlloc: "true", or remove ext4ClusterSize.'
  - when: [ext4BigAlloc|ext4EncryptionSupport true, 'class.fstype matches (?i)^(ext2|ext3|xfs|ntfs)$']
    problem: ext4 options cannot be used with another filesystem type
    fix: Remove the option, or use ext4.
  - when: [bytesPerInode|numberOfInodes set, 'class.fstype matches (?i)^(xfs|ntfs)$']
    problem: bytesPerInode and numberOfInodes cannot be used with xfs or ntfs
    fix: Remove the option, or use ext4.
  - when: [blockSize|inodeSize set, 'class.fstype matches (?i)^ntfs$']
    problem: blockSize and inodeSize cannot be used with ntfs
    fix: Remove the option.
  - when: [type in io1 io2]
    unless: [iops|iopsPerGB > 0]
    verdict: warn
    problem: EC2 refuses io1 and io2 volumes without iops or iopsPerGB, unless each PVC's VolumeAttributesClass supplies them
    fix: 'Add iops or iopsPerGB, such as iopsPerGB: "50".'
  - when: [iops|iopsPerGB > 0, type in gp2 st1 sc1 standard]
    verdict: warn
    problem: this volume type has no iops setting, so EC2 refuses it or an older driver drops it
    fix: Use type gp3, io1 or io2, or remove the setting.
  - when: [throughput > 0, type in gp2 io1 io2 st1 sc1 standard]
    verdict: warn
    problem: only gp3 has a throughput setting, so EC2 refuses it or an older driver drops it
    fix: Use type gp3, or remove throughput.
  - when: ['tagSpecification matches ^(CSIVolumeName=|CSIVolumeSnapshotName=|kubernetes\.io|ebs\.csi\.aws\.com/)']
    verdict: warn
    problem: this tag key is reserved, which fails provisioning unless the driver only warns on invalid tags
    fix: Use another tag key.
  - when: ['tagSpecification matches =.*\{\{']
    unless: ['tagSpecification matches ^([^{]|\{[^{]|\{\{-?\s*(\.(PVCName|PVCNamespace|PVName)\b|[^.\s-]))*\{?$']
    verdict: warn
    problem: a tag's template has only .PVCName, .PVCNamespace and .PVName, so provisioning fails or the tag is dropped
    fix: 'Use one of those fields, as in {{ .PVCName }}.'
  - when: ['class.fstype matches (?i)^ext2$']
    since: v1.38.0
    problem: the node plugin does not mount ext2, so PVCs would bind and pods would not start
    fix: Use ext4.
  - when: [class.fstype set]
    unless: ['class.fstype matches (?i)^(ext2|ext3|ext4|xfs|ntfs)$']
    verdict: warn
    problem: the node plugin mounts only ext3, ext4, xfs, ntfs, so PVCs would bind and pods would not start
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
  block: [ReadWriteOnce, ReadWriteMany]
  checks:
    - when: [claim.accessModes in ReadWriteMany, claim.volumeMode in Block]
      unless: [type in io2, claim.attributesClass set]
      problem: ReadWriteMany needs an io2 volume
      fix: 'Use a class with type: io2, or ReadWriteOnce.'
    - when: [claim.volumeMode in Block, blockSize|inodeSize|bytesPerInode|numberOfInodes|ext4ClusterSize set]
      problem: a Block PVC cannot use a class with formatting options such as blockSize or inodeSize
      fix: Use a class without them.
    - when: [claim.volumeMode in Block, ext4BigAlloc|ext4EncryptionSupport true]
      problem: a Block PVC cannot use a class with ext4BigAlloc or ext4EncryptionSupport
      fix: Use a class without them.
    - when: [claim.source in clone, encrypted set]
      unless: [encrypted in true]
      problem: a clone cannot use a class that turns encrypted off
      fix: 'Use a class with encrypted: "true", or one that leaves it out.'
    - when: [claim.size < 125Gi, type in st1 sc1]
      unless: [claim.size > 124Gi, claim.attributesClass set]
      verdict: warn
      problem: EC2 st1 and sc1 volumes must be 125Gi or more
      fix: Request at least 125Gi.
    - when: [claim.size < 4Gi, type in io1 io2]
      unless: [claim.size > 3Gi, claim.attributesClass set]
      verdict: warn
      problem: EC2 io1 and io2 volumes must be 4Gi or more
      fix: Request at least 4Gi.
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
defaultFilesystem: ext4
placement:
  attaches: true
  within: zone
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^fargate$'
      problem: Fargate attaches no EBS volumes
      fix: Run the pod on EC2 nodes, or use EFS.
    - label: eks.amazonaws.com/compute-type
      matches: '^auto$'
      problem: EKS Auto Mode nodes attach only the volumes of ebs.csi.eks.amazonaws.com
      fix: Use a class with that provisioner, or run the pod on other nodes.
    - label: eks.amazonaws.com/compute-type
      matches: '^hybrid$'
      problem: a hybrid node is not an EC2 instance, and attaches no EBS volumes
      fix: Run the pod on EC2 nodes, or use storage that the hybrid nodes reach.
volumes:
  filesystem: [ReadWriteOnce, ReadWriteMany]
  block: [ReadWriteOnce, ReadWriteMany]
  checks:
    - when: ['volume.handle matches ^(aws:|arn:|snap-|/dev/)']
      problem: volumeHandle must be the volume's ID alone
      fix: Write it as vol-0123456789abcdef0.
    # Such a handle stands for a disk of each node's own.
    - when: [volume.accessModes in ReadWriteMany, volume.volumeMode in Filesystem]
      unless: ['volume.handle matches ^local-ebs://']
      problem: a ReadWriteMany volume with volumeMode Filesystem binds and is never attached
      fix: Use ReadWriteOnce here and in the PVC, or EFS for a shared filesystem.
