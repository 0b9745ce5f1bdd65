name: disk.csi.azure.com
version: v1.34.5
source: [github.com/kubernetes-sigs/azuredisk-csi-driver, github.com/MicrosoftDocs/azure-compute-docs@006d1a97ca76]
oldest: v1.17.0
unknownKeys: refused
anyCaseKeys: true
parameters:
  skuName: &sku
    oneOf: [Standard_LRS, StandardSSD_LRS, StandardSSD_ZRS, Premium_LRS, Premium_ZRS, PremiumV2_LRS, UltraSSD_LRS]
    grows: true
    allowEmpty: true
  storageAccountType: *sku
  cachingMode: {oneOf: [None, ReadOnly, ReadWrite], allowEmpty: true}
  networkAccessPolicy: {oneOf: [AllowAll, AllowPrivate, DenyAll], grows: true, allowEmpty: true}
  publicNetworkAccess: {oneOf: [Enabled, Disabled], grows: true, allowEmpty: true}
  diskEncryptionType:
    oneOf: [EncryptionAtRestWithCustomerKey, EncryptionAtRestWithPlatformAndCustomerKeys, EncryptionAtRestWithPlatformKey]
    grows: true
    allowEmpty: true
  diskEncryptionSetID: {pattern: '(?i)^/subscriptions/', expects: a resource ID that begins with /subscriptions/, allowEmpty: true}
  perfProfile: {oneOf: [none, basic, advanced], anyCase: true}
  maxShares: {type: integer, min: 1}
  diskIOPSReadWrite: {type: integer, allowEmpty: true}
  diskMBpsReadWrite: {type: integer, allowEmpty: true}
  logicalSectorSize: {type: integer}
  attachDiskInitialDelay: {type: integer}
  enablePerformancePlus: {type: boolean}
  enableBursting: {type: any-case-switch}
  writeAcceleratorEnabled: {type: any-case-switch}
  tags:
    pattern: '^\s*[^=,<>%&?\\\s][^=,<>%&?\\]*=[^,]*(,\s*[^=,<>%&?\\\s][^=,<>%&?\\]*=[^,]*)*$'
    expects: 'tags written as key=value,key=value, with none of < > % & ? \ / in a key'
    allowEmpty: true
    unless: ['tagValueDelimiter matches [^,]']
  location: {}
  resourceGroup: {}
  subscriptionID: {}
  diskName: {}
  diskAccessID: {}
  tagValueDelimiter: {}
  userAgent: {}
  fsType: {}
  kind: {}
  zoned: {}
  enableAsyncAttach: {}
  device-setting/: {prefix: true}
  incremental: {removedIn: v1.28.0}
# The in-tree plugin took it.
refusedKeys: [storageAccount]
checks:
  - when: ['diskIOPSReadWrite|diskMBpsReadWrite matches ^$']
    since: v1.30.2
    problem: diskIOPSReadWrite and diskMBpsReadWrite cannot be empty
    fix: Give a whole number, or remove this parameter.
  # Older releases turn the slash into a dash.
  - when: ['tags matches (^|,)[^=,]*/[^=,]*=']
    unless: ['tagValueDelimiter matches [^,]']
    since: v1.29.5
    problem: a key in tags cannot have a slash
    fix: Use a dash instead.
  - when: [diskIOPSReadWrite|diskMBpsReadWrite set, skuName|storageAccountType set]
    unless: [skuName|storageAccountType in UltraSSD_LRS PremiumV2_LRS]
    problem: diskIOPSReadWrite and diskMBpsReadWrite need skuName UltraSSD_LRS or PremiumV2_LRS
    fix: Use one of these values, or remove this parameter.
  - when: [logicalSectorSize > 0, skuName|storageAccountType set]
    unless: [skuName|storageAccountType in UltraSSD_LRS PremiumV2_LRS]
    problem: logicalSectorSize needs skuName UltraSSD_LRS or PremiumV2_LRS
    fix: Use one of these values, or remove logicalSectorSize.
  - when: [cachingMode in ReadOnly ReadWrite, skuName|storageAccountType in PremiumV2_LRS]
    problem: PremiumV2_LRS disks have no host cache, so cachingMode must be None
    fix: 'Set cachingMode: None.'
  - when: [cachingMode in ReadOnly ReadWrite, skuName|storageAccountType in UltraSSD_LRS]
    verdict: warn
    problem: UltraSSD_LRS disks have no host cache, so Azure accepts only cachingMode None
    fix: 'Set cachingMode: None.'
  # A claim's VolumeAttributesClass is merged over the class, and may supply a key that the next four find missing.
  # The claim checks deny a claim that has none.
  - when: [diskIOPSReadWrite|diskMBpsReadWrite set, skuName|storageAccountType unset]
    verdict: warn
    problem: diskIOPSReadWrite and diskMBpsReadWrite need skuName UltraSSD_LRS or PremiumV2_LRS, here or in each PVC's VolumeAttributesClass
    fix: Add one of these values, or remove this parameter.
  - when: [logicalSectorSize > 0, skuName|storageAccountType unset]
    verdict: warn
    problem: logicalSectorSize needs skuName UltraSSD_LRS or PremiumV2_LRS, here or in each PVC's VolumeAttributesClass
    fix: Add one of these values, or remove logicalSectorSize.
  - when: [diskEncryptionType set, diskEncryptionSetID unset]
    verdict: warn
    problem: diskEncryptionType needs diskEncryptionSetID, here or in each PVC's VolumeAttributesClass
    fix: Add diskEncryptionSetID, or remove diskEncryptionType.
  - when: [networkAccessPolicy in AllowPrivate, diskAccessID unset]
    verdict: warn
    problem: networkAccessPolicy AllowPrivate needs diskAccessID, here or in each PVC's VolumeAttributesClass
    fix: Add diskAccessID.
  - when: [diskAccessID set, networkAccessPolicy in AllowAll DenyAll]
    problem: diskAccessID needs networkAccessPolicy AllowPrivate
    fix: 'Set networkAccessPolicy: AllowPrivate, or remove diskAccessID.'
  - when: ['perfProfile matches (?i)^advanced$']
    unless: [device-setting/ present]
    verdict: warn
    problem: perfProfile advanced needs a device-setting/ key when the driver optimises performance
    fix: Add device-setting/ keys, or use perfProfile basic.
claims:
  filesystem: [ReadWriteOnce]
  checks:
    - when: [claim.accessModes in ReadOnlyMany ReadWriteMany, claim.volumeMode in Block]
      unless: [maxShares > 1, claim.attributesClass set]
      problem: ReadWriteMany and ReadOnlyMany need maxShares of 2 or more
      fix: 'Use a class with maxShares: "2", or ReadWriteOnce.'
    - when: [claim.attributesClass unset, diskIOPSReadWrite|diskMBpsReadWrite|logicalSectorSize > 0, skuName|storageAccountType unset]
      problem: the class tunes the disk, which needs skuName UltraSSD_LRS or PremiumV2_LRS, and nothing sets skuName
      fix: Name a VolumeAttributesClass that sets skuName, or use another class.
    - when: [claim.attributesClass unset, diskEncryptionType set, diskEncryptionSetID unset]
      problem: diskEncryptionType needs diskEncryptionSetID, and nothing sets it
      fix: Use a class that has diskEncryptionSetID.
    - when: [claim.attributesClass unset, networkAccessPolicy in AllowPrivate, diskAccessID unset]
      problem: networkAccessPolicy AllowPrivate needs diskAccessID, and nothing sets it
      fix: Use a class that has diskAccessID.
    - when: [claim.size > 32767Gi]
      unless: [skuName|storageAccountType in UltraSSD_LRS PremiumV2_LRS, claim.attributesClass set]
      verdict: warn
      problem: only UltraSSD_LRS and PremiumV2_LRS disks can be larger than 32767Gi
      fix: Request 32767Gi or less.
    - when: [claim.size > 64Ti, skuName|storageAccountType in UltraSSD_LRS PremiumV2_LRS]
      verdict: warn
      problem: a disk is at most 64Ti
      fix: Request 64Ti or less.
defaultFilesystem: ext4
placement:
  attaches: true
  within: zone
  unless: ['skuName|storageAccountType matches (?i)_ZRS$']
  # A node in no availability zone has its fault domain, a bare number, in the zone label.
  zones: '.-.'
  nodes:
    - label: node.kubernetes.io/instance-type
      matches: '(?i)^Standard_(A\d+m?(_v2)?|D\d+(_v2)?|[DE]\d+[adi]*_v[34]|[FG]\d+|H\d+m?r?|N[CV]\d+r?)(_Promo)?$'
      when: ['skuName|storageAccountType matches ^(Premium|Ultra)']
      problem: this VM size has no premium storage
      fix: Use a size with an s in its name, such as Standard_D4s_v5, or a class with StandardSSD_LRS.
volumes:
  filesystem: [ReadWriteOnce]
  checks:
    - when: [volume.handle set]
      unless: ['volume.handle matches (?i)/subscriptions/.*/resourceGroups/.*/providers/Microsoft.Compute/disks/.']
      problem: volumeHandle must be a managed disk's resource ID
      fix: Write /subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.Compute/disks/NAME.
    - when: [volume.accessModes in ReadOnlyMany ReadWriteMany, volume.volumeMode in Block]
      unless: [volume.attributes.maxShares > 1]
      problem: ReadWriteMany and ReadOnlyMany need the attribute maxShares, of 2 or more
      fix: 'Add maxShares: "2", as on the disk, or use ReadWriteOnce.'
