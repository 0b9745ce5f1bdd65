name: fsx.csi.aws.com
version: v1.9.0
source: [github.com/kubernetes-sigs/aws-fsx-csi-driver, github.com/awsdocs/amazon-eks-user-guide@4d52b4d05e34]
oldest: v0.8.2
parameters:
  subnetId: {required: true, type: non-empty}
  deploymentType: {oneOf: [SCRATCH_1, SCRATCH_2, PERSISTENT_1, PERSISTENT_2], allowEmpty: true, bad: warn}
  storageType: {oneOf: [SSD, HDD], allowEmpty: true, bad: warn}
  driveCacheType: {oneOf: [NONE, READ], allowEmpty: true, bad: warn}
  dataCompressionType: {oneOf: [NONE, LZ4], allowEmpty: true, bad: warn}
  metadataConfigurationMode: {oneOf: [AUTOMATIC, USER_PROVISIONED], allowEmpty: true, bad: warn}
  perUnitStorageThroughput: {type: integer}
  automaticBackupRetentionDays: {type: integer}
  metadataIops: {type: integer, since: v1.3.0}
  copyTagsToBackups: {type: boolean}
  efaEnabled: {type: boolean, since: v1.3.0}
  extraTags: {pattern: '^[^=,]*=[^,]*(,[^=,]*=[^,]*)*$', expects: 'tags written as key=value,key=value', allowEmpty: true}
  securityGroupIds: {}
  autoImportPolicy: {}
  s3ImportPath: {}
  s3ExportPath: {}
  kmsKeyId: {}
  dailyAutomaticBackupStartTime: {}
  weeklyMaintenanceStartTime: {}
  fileSystemTypeVersion: {}
checks:
  # Earlier releases cut the value short.
  - when: ['extraTags matches =[^,]*=']
    since: v1.4.0
    problem: a tag's value in extraTags cannot contain =
    fix: Remove = from the value.
  - when: ['extraTags matches ^$']
    until: v1.3.0
    problem: an empty extraTags crashes the controller
    fix: Remove extraTags.
  - when: [securityGroupIds unset, subnetId set]
    verdict: warn
    problem: without securityGroupIds the driver sends AWS one empty security group
    fix: Add securityGroupIds.
  - when: [storageType in HDD, driveCacheType unset]
    verdict: warn
    problem: AWS needs driveCacheType for HDD storage
    fix: Add driveCacheType, NONE or READ.
claims:
  filesystem: [ReadWriteOnce, ReadWriteMany]
  block: [ReadWriteOnce, ReadWriteMany]
  unsupported: [snapshot, clone, attributesClass]
  checks:
    - when: [claim.volumeMode in Block]
      verdict: warn
      problem: a Block PVC is provisioned, but nodes cannot present Lustre as a raw device
      fix: 'Use volumeMode: Filesystem.'
placement:
  attaches: false
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^fargate$'
      problem: Fargate mounts no FSx for Lustre volumes
      fix: Run the pod on EC2 nodes, or use EFS.
mounts: [lustre]
volumes:
  filesystem: [ReadWriteOnce, ReadWriteMany]
  block: []
  checks:
    - when: [volume.attributes.dnsname unset]
      problem: the node cannot mount a PV without the attribute dnsname
      fix: Add dnsname, with the file system's DNS name.
