name: disk.csi.azure.com
version: v1.34.5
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
  diskIOPSReadWrite: {type: integer}
  diskMBpsReadWrite: {type: integer}
  logicalSectorSize: {type: integer}
  attachDiskInitialDelay: {type: integer}
  enablePerformancePlus: {type: boolean}
  enableBursting: {type: any-case-switch}
  writeAcceleratorEnabled: {type: any-case-switch}
  tags:
    pattern: '^\s*[^=,<>%&?\\/]+=[^,]*(,\s*[^=,<>%&?\\/]+=[^,]*)*$'
    expects: 'tags written as key=value,key=value'
    allowEmpty: true
    unless: [tagValueDelimiter set]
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
refusedKeys: [incremental]
checks:
  - when: [diskIOPSReadWrite|diskMBpsReadWrite set]
    unless: [skuName|storageAccountType in UltraSSD_LRS PremiumV2_LRS]
    problem: diskIOPSReadWrite and diskMBpsReadWrite need skuName UltraSSD_LRS or PremiumV2_LRS
    fix: Use one of those, or remove this parameter.
  - when: [logicalSectorSize > 0]
    unless: [skuName|storageAccountType in UltraSSD_LRS PremiumV2_LRS]
    problem: logicalSectorSize needs skuName UltraSSD_LRS or PremiumV2_LRS
    fix: Use one of those, or remove logicalSectorSize.
  - when: [cachingMode in ReadOnly ReadWrite, skuName|storageAccountType in PremiumV2_LRS]
    problem: PremiumV2_LRS disks have no host cache, so cachingMode must be None
    fix: 'Set cachingMode: None.'
  - when: [cachingMode in ReadOnly ReadWrite, skuName|storageAccountType in UltraSSD_LRS]
    verdict: warn
    problem: UltraSSD_LRS disks have no host cache, so Azure takes no cachingMode but None
    fix: 'Set cachingMode: None.'
  - when: [diskEncryptionType set, diskEncryptionSetID unset]
    problem: diskEncryptionType needs diskEncryptionSetID
    fix: Add diskEncryptionSetID, or remove diskEncryptionType.
  - when: [networkAccessPolicy in AllowPrivate, diskAccessID unset]
    problem: networkAccessPolicy AllowPrivate needs diskAccessID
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
