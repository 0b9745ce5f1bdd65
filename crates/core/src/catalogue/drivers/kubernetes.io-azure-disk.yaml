name: kubernetes.io/azure-disk
version: Kubernetes 1.23
source:
  - github.com/kubernetes/autoscaler@cluster-autoscaler-1.23.0
  - github.com/kubernetes/csi-translation-lib@83cf1e337910
  - github.com/MicrosoftDocs/azure-compute-docs@006d1a97ca76
unknownKeys: refused
anyCaseKeys: true
parameters:
  cachingMode: {oneOf: [None, ReadOnly, ReadWrite], allowEmpty: true}
  kind: {oneOf: [Shared, Dedicated, Managed, shared, dedicated, managed], allowEmpty: true}
  maxShares: {type: integer, min: 1}
  zoned: {type: boolean, allowEmpty: true}
  skuName: {}
  storageAccountType: {}
  location: {}
  storageAccount: {}
  fsType: {}
  resourceGroup: {}
  zone: {refersTo: zone}
  zones: {refersTo: zone, list: true}
  diskIOPSReadWrite: {}
  diskMBpsReadWrite: {}
  diskEncryptionSetID: {}
  tags: {}
  writeAcceleratorEnabled: {}
checks:
  - when: [zone|zones present, class.allowedTopologies set]
    problem: zone and zones cannot be combined with allowedTopologies
    fix: Keep only allowedTopologies.
  - when: [zone present, zones present]
    problem: zone and zones cannot both be set
    fix: Keep only one of them.
  - when: [zone|zones present, class.volumeBindingMode in WaitForFirstConsumer]
    problem: zone and zones cannot be used with WaitForFirstConsumer
    fix: Use allowedTopologies instead.
claims:
  checks:
    - when: [claim.accessModes in ReadOnlyMany ReadWriteMany]
      unless: [maxShares > 1]
      problem: ReadWriteMany and ReadOnlyMany need maxShares of 2 or more
      fix: Use ReadWriteOnce.
inTree:
  volumeField: azureDisk
  migration:
    to: disk.csi.azure.com
    since: '1.23'
    # Generally available in 1.24, where it could still be turned off.
    lockedSince: '1.25'
    translates: [zone, zones]
    checks:
      - when: [zone|zones present, class.allowedTopologies set]
        problem: zone and zones cannot be combined with allowedTopologies
        fix: Keep only allowedTopologies.
placement:
  attaches: true
  within: zone
  unless: ['skuName|storageAccountType matches (?i)_ZRS$', zoned false]
  nodes:
    - label: node.kubernetes.io/instance-type
      matches: '(?i)^Standard_(A\d+m?(_v2)?|D\d+(_v2)?|[DE]\d+[adi]*_v[34]|[FG]\d+|H\d+m?r?|N[CV]\d+r?)(_Promo)?$'
      when: ['skuName|storageAccountType matches ^(Premium|Ultra)']
      problem: this VM size has no premium storage
      fix: Use a size with an s in its name, such as Standard_D4s_v5, or a class with StandardSSD_LRS.
