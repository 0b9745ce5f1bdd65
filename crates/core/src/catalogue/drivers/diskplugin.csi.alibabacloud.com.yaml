name: diskplugin.csi.alibabacloud.com
version: v1.37.1
source: [github.com/kubernetes-sigs/alibaba-cloud-csi-driver]
oldest: v1.1.6
mounts: [disk]
parameters:
  type:
    oneOf: [cloud_essd, cloud_ssd, cloud_efficiency, cloud_auto, cloud_essd_entry, cloud_regional_disk_auto, cloud,
      cloud_essd_xc0, cloud_essd_xc1, cloud_pperf, cloud_sperf, elastic_ephemeral_disk_standard,
      elastic_ephemeral_disk_premium, san_ssd, san_efficiency, available]
    list: true
    grows: true
  performanceLevel: {oneOf: [PL0, PL1, PL2, PL3], list: true, allowEmpty: true, bad: warn}
  provisionedIops: {type: integer, min: 0}
  volumeDeleteSnapshotRetentionDays: {type: integer}
  diskTags: {pattern: '^[^,]*:[^,]*(,[^,]*:[^,]*)*$', expects: 'tags written as key:value,key:value', allowEmpty: true}
  diskTags/: {prefix: true}
  alibabacloud.com/createdisk-arn: {type: json-array}
  alibabacloud.com/kms-key-id: {}
  alibabacloud.com/user-uid: {}
  zoneId: {}
  zoneid: {}
  regionId: {}
  burstingEnabled: {}
  dataCacheMode: {oneOf: [writeback, writethrough], allowEmpty: true, bad: warn}
  dataCacheSize: {type: quantity, allowEmpty: true, bad: warn}
  encrypted: {}
  fsType: {}
  kmsKeyId: {}
  mkfsOptions: {}
  multiAttach: {}
  omitfsck: {}
  readOnly: {}
  resourceGroupId: {}
  storageClusterId: {}
  sysConfig: {}
  volumeExpandAutoSnapshot: {}
  volumeSizeAutoAvailable: {}
checks:
  - when: [class.fstype set]
    unless: [class.fstype in ext3 ext4 xfs ntfs]
    verdict: warn
    problem: a new volume can be formatted only as ext3, ext4, xfs or ntfs
    fix: Use one of those filesystem types.
  - when: [dataCacheMode set, dataCacheSize unset]
    verdict: warn
    problem: dataCacheMode needs dataCacheSize
    fix: Add dataCacheSize, such as 10Gi.
  - when: [storageClusterId set, performanceLevel unset]
    verdict: warn
    problem: storageClusterId needs performanceLevel
    fix: Add performanceLevel.
  - when: [class.volumeBindingMode in Immediate, 'type matches ^(elastic_ephemeral_disk_\w+,?)+$']
    verdict: warn
    problem: an elastic ephemeral disk is created for one node, and Immediate binding does not choose a node
    fix: 'Set volumeBindingMode: WaitForFirstConsumer.'
claims:
  unsupported: [clone]
  checks:
    - when: [claim.accessModes in ReadWriteMany, claim.volumeMode in Filesystem]
      since: v1.5.0
      problem: ReadWriteMany cannot be provisioned with volumeMode Filesystem
      fix: Use ReadWriteOnce, or a NAS class.
    - when: [claim.accessModes in ReadWriteMany, claim.volumeMode in Block]
      unless: ['multiAttach matches (?i)^(true|enabled)$']
      since: v1.5.0
      problem: ReadWriteMany needs a multi-attach disk
      fix: 'Use ReadWriteOnce, or a class with multiAttach: Enabled.'
    - when: [claim.accessModes in ReadOnlyMany]
      unless: ['multiAttach matches (?i)^(true|enabled)$']
      since: v1.5.0
      problem: ReadOnlyMany needs a multi-attach disk
      fix: 'Use ReadWriteOnce, or a class with multiAttach: Enabled.'
    # Sizes are rounded up to GiB, and each listed type and level is tried in turn.
    - when: [claim.size < 20Gi]
      unless:
        - claim.size > 19Gi
        - 'type matches auto|entry|perf|xc|ephemeral|(^|,)cloud(,|$)'
        - 'performanceLevel matches PL0|^PL[23]$'
        - 'volumeSizeAutoAvailable matches (?i)^(yes|true|1)$'
        - claim.attributesClass set
      verdict: warn
      problem: the smallest disk of this type is 20Gi
      fix: 'Request at least 20Gi, or use a class with volumeSizeAutoAvailable: "true".'
    - when: [claim.size < 10Gi, type in cloud_essd_entry cloud_regional_disk_auto]
      unless: [claim.size > 9Gi, 'volumeSizeAutoAvailable matches (?i)^(yes|true|1)$', claim.attributesClass set]
      verdict: warn
      problem: the smallest disk of this type is 10Gi
      fix: Request at least 10Gi.
    - when: [claim.size < 461Gi, performanceLevel in PL2, type in cloud_essd]
      unless: [claim.size > 460Gi, claim.attributesClass set]
      verdict: warn
      problem: the smallest PL2 disk is 461Gi
      fix: Request at least 461Gi, or use a class with a lower performanceLevel.
    - when: [claim.size < 1261Gi, performanceLevel in PL3, type in cloud_essd]
      unless: [claim.size > 1260Gi, claim.attributesClass set]
      verdict: warn
      problem: the smallest PL3 disk is 1261Gi
      fix: Request at least 1261Gi, or use a class with a lower performanceLevel.
    - when: [claim.size < 40Gi, 'type matches ^(cloud_essd_xc[01],?)+$']
      unless: [claim.size > 39Gi, claim.attributesClass set]
      verdict: warn
      problem: the smallest disk of this type is 40Gi
      fix: Request at least 40Gi.
    - when: [claim.size < 64Gi, 'type matches ^(elastic_ephemeral_disk_\w+,?)+$']
      unless: [claim.size > 63Gi, claim.attributesClass set]
      verdict: warn
      problem: the smallest elastic ephemeral disk is 64Gi
      fix: Request at least 64Gi.
    - when: [claim.size > 64Ti]
      verdict: warn
      problem: the largest disk is 64Ti
      fix: Request 64Ti or less.
volumes:
  filesystem: [ReadWriteOnce, ReadOnlyMany]
placement:
  attaches: true
  within: zone
  unless: [type matches regional]
