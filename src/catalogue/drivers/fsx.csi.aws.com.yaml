name: fsx.csi.aws.com
version: v1.9.0
parameters:
  subnetId: {required: true, type: non-empty}
  deploymentType: {oneOf: [SCRATCH_1, SCRATCH_2, PERSISTENT_1, PERSISTENT_2], bad: warn}
  storageType: {oneOf: [SSD, HDD], bad: warn}
  driveCacheType: {oneOf: [NONE, READ], bad: warn}
  dataCompressionType: {oneOf: [NONE, LZ4], bad: warn}
  metadataConfigurationMode: {oneOf: [AUTOMATIC, USER_PROVISIONED], bad: warn}
  perUnitStorageThroughput: {type: integer}
  automaticBackupRetentionDays: {type: integer}
  metadataIops: {type: integer}
  copyTagsToBackups: {type: boolean}
  efaEnabled: {type: boolean}
  extraTags: {pattern: '^[^=,]*=[^=,]*(,[^=,]*=[^=,]*)*$', expects: 'tags written as key=value,key=value', allowEmpty: true}
  securityGroupIds: {}
  autoImportPolicy: {}
  s3ImportPath: {}
  s3ExportPath: {}
  kmsKeyId: {}
  dailyAutomaticBackupStartTime: {}
  weeklyMaintenanceStartTime: {}
  fileSystemTypeVersion: {}
checks:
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
  checks:
    - when: [claim.volumeMode in Block]
      verdict: warn
      problem: a Block claim is provisioned, but nodes cannot present Lustre as a raw device
      fix: 'Use volumeMode: Filesystem.'
    - when: [claim.source in snapshot clone]
      problem: the driver cannot restore snapshots or clone claims
      fix: Remove the data source, and copy the data in with a Job.
