name: file.csi.azure.com
version: v1.35.7
source:
  - github.com/kubernetes-sigs/azurefile-csi-driver
  - github.com/MicrosoftDocs/azure-docs/articles/storage/files/storage-files-scale-targets.md
oldest: v1.17.0
unknownKeys: refused
anyCaseKeys: true
parameters:
  skuName: &sku
    oneOf: [Standard_LRS, Standard_ZRS, Standard_GRS, Standard_GZRS, Standard_RAGRS, Standard_RAGZRS, StandardV2_LRS,
      StandardV2_ZRS, StandardV2_GRS, StandardV2_GZRS, Premium_LRS, Premium_ZRS, PremiumV2_LRS, PremiumV2_ZRS]
    anyCase: true
    allowEmpty: true
    bad: warn
  storageAccountType: *sku
  protocol: {oneOf: [smb, nfs], allowEmpty: true}
  fsType: {oneOf: [cifs, smb, nfs, ext2, ext3, ext4, xfs], allowEmpty: true}
  shareAccessTier: {oneOf: [Hot, Cool, Premium, TransactionOptimized], grows: true, allowEmpty: true}
  accessTier: {oneOf: [Hot, Cool, Premium, TransactionOptimized], grows: true, allowEmpty: true}
  accountAccessTier: {oneOf: [Hot, Cool, Cold, Premium], grows: true, allowEmpty: true}
  rootSquashType: {oneOf: [AllSquash, NoRootSquash, RootSquash], grows: true, allowEmpty: true}
  networkEndpointType: {oneOf: [privateEndpoint, serviceEndpoint], allowEmpty: true, anyCase: true, since: v1.35.7}
  useDataPlaneAPI: {oneOf: ['true', 'false', oauth], anyCase: true, since: v1.32.2}
  publicNetworkAccess: {oneOf: [Enabled, Disabled, SecuredByPerimeter], grows: true, allowEmpty: true}
  fsGroupChangePolicy: {oneOf: [None, Always, OnRootMismatch], allowEmpty: true}
  storeAccountKey:
    type: any-case-switch
    otherwise: true
    # No key is stored then, whatever the switch says.
    warnWhen: &keyless
      - protocol|fsType in nfs
      - secret.provisioner set
      - mountWithManagedIdentity|mountWithWorkloadIdentityToken|mountWithOAuthToken true
  tags:
    pattern: '^\s*[^=,\s][^=,]*=[^,]*(,\s*[^=,\s][^=,]*=[^,]*)*$'
    expects: 'tags written as key=value,key=value'
    allowEmpty: true
    unless: ['tagValueDelimiter matches [^,]']
  selectRandomMatchingAccount: {type: boolean}
  enableLargeFileShares: {type: boolean, since: v1.25.0}
  disableDeleteRetentionPolicy: {type: boolean, since: v1.25.0}
  allowBlobPublicAccess: {type: boolean, since: v1.25.0}
  allowSharedKeyAccess: {type: boolean}
  allowCrossTenantReplication: {type: boolean}
  requireInfraEncryption: {type: boolean, since: v1.25.0}
  enableMultichannel: {type: boolean}
  getLatestAccountKey: {type: boolean}
  encryptInTransit: {type: boolean}
  mountWithManagedIdentity: {type: boolean}
  mountWithWorkloadIdentityToken: {type: boolean}
  mountWithOAuthToken: {type: boolean}
  # These two choose an account, so they are not read when one is given.
  matchTags: &choosing {type: any-case-switch, warnWhen: [storageAccount|secret.provisioner set]}
  createAccount: *choosing
  useSecretCache: {type: any-case-switch, warnWhen: *keyless}
  mountPermissions: {type: octal, allowEmpty: true}
  accountQuota: {type: integer, min: 100, max: 2147483647}
  provisionedIops: {type: integer, min: 0, max: 2147483647}
  provisionedBandwidth: {type: integer, min: 0, max: 2147483647}
  shareNamePrefix: {pattern: '^[a-z0-9][a-z0-9-]{0,19}$', expects: at most 20 lower-case letters and digits and inner dashes, allowEmpty: true}
  folderName:
    pattern: '^/*([^\x00-\x1f\\:*?"<>|/]*[^\x00-\x1f\\:*?"<>|/. ](/|$))*/*$'
    expects: 'a path whose parts are not empty, do not end in a dot or space, and have none of \ : * ? " < > |'
    since: v1.35.2
  location: {}
  storageAccount: {}
  subscriptionID: {}
  resourceGroup: {}
  secretName: {}
  secretNamespace: {refersTo: namespace}
  storageEndpointSuffix: {}
  privateDNSZoneResourceGroup: {}
  vnetResourceGroup: {}
  vnetName: {}
  vnetLinkName: {}
  subnetName: {}
  tagValueDelimiter: {}
  server: {}
  clientID: {}
  tenantID: {}
  shareName: {}
  diskName: {}
  confidentialContainerLabel: {}
  runtimeClassHandler: {}
  createFolderIfNotExist: {}
  enableKataCCMount: {removedIn: v1.32.1}
refusedKeys: [getAccountKeyFromSecret]
checks:
  - when: ['mountPermissions matches ^$']
    since: v1.26.0
    problem: mountPermissions cannot be empty
    fix: Give an octal mode such as "0770", or remove mountPermissions.
  # Older releases use Premium_LRS instead.
  - when: ['skuName|storageAccountType matches (?i)^standard', protocol|fsType in nfs]
    since: v1.29.4
    problem: nfs shares need a Premium skuName
    fix: 'Set skuName: Premium_LRS.'
  - when: [fsType set, protocol in nfs]
    unless: [fsType in nfs]
    problem: protocol nfs takes no other fsType
    fix: Remove fsType.
  - when: [enableMultichannel true, protocol|fsType in nfs]
    problem: enableMultichannel is for SMB, not nfs
    fix: Remove enableMultichannel.
  - when: [enableMultichannel true, skuName|storageAccountType set]
    unless: ['skuName|storageAccountType matches (?i)^premium']
    problem: enableMultichannel needs a Premium skuName
    fix: 'Set skuName: Premium_LRS, or remove enableMultichannel.'
  - when: [mountWithManagedIdentity true, mountWithWorkloadIdentityToken|mountWithOAuthToken true]
    problem: mountWithManagedIdentity cannot be used with mountWithWorkloadIdentityToken or mountWithOAuthToken
    fix: Keep only one of them.
  - when: [mountWithWorkloadIdentityToken true, mountWithOAuthToken true]
    problem: mountWithWorkloadIdentityToken cannot be used with mountWithOAuthToken
    fix: Keep only one of them.
  - when: [mountWithOAuthToken true, protocol|fsType in nfs]
    problem: mountWithOAuthToken is for SMB, not nfs
    fix: Remove mountWithOAuthToken.
  - when: [mountWithOAuthToken true, secretName unset]
    problem: mountWithOAuthToken needs secretName
    fix: Add secretName.
  - when: [allowSharedKeyAccess false]
    unless:
      - storeAccountKey false
      - protocol|fsType in nfs
      - mountWithManagedIdentity|mountWithWorkloadIdentityToken|mountWithOAuthToken true
    problem: with allowSharedKeyAccess false there is no account key to store
    fix: 'Add storeAccountKey: "false", or mount with an identity.'
  - when: [matchTags true, storageAccount set]
    problem: matchTags cannot be used with storageAccount
    fix: Keep only one of them.
  - when: [privateDNSZoneResourceGroup set]
    unless: ['networkEndpointType matches (?i)^privateEndpoint$']
    problem: privateDNSZoneResourceGroup needs networkEndpointType privateEndpoint
    fix: 'Add networkEndpointType: privateEndpoint.'
  - when: ['subnetName matches ,', 'networkEndpointType matches (?i)^privateEndpoint$']
    unless: [storageAccount|secret.provisioner set]
    problem: a privateEndpoint takes one subnetName
    fix: Name a single subnet.
  # With a given account no endpoint is made, so older releases never look the subnet up.
  - when: ['subnetName matches ,', 'networkEndpointType matches (?i)^privateEndpoint$', storageAccount|secret.provisioner set]
    since: v1.29.4
    problem: a privateEndpoint takes one subnetName
    fix: Name a single subnet.
  - when: ['class.mountOptions matches ^(uid|gid|file_mode|dir_mode|mfsymlinks|nobrl)(=|$)', protocol|fsType in nfs]
    verdict: warn
    problem: an nfs share takes no SMB options such as uid, dir_mode or mfsymlinks, so PVCs bind and pods cannot mount them
    fix: Remove them from mountOptions.
claims:
  block: []
  checks:
    - when: [claim.source in snapshot clone, protocol|fsType in nfs]
      until: v1.33.3
      problem: an nfs share cannot be cloned or restored from a snapshot
      fix: Check that the driver is newer, or copy the data in with a Job.
    - when: [claim.attributesClass set]
      until: v1.35.2
      problem: the driver takes no VolumeAttributesClass
      fix: Check that the driver is newer, or remove volumeAttributesClassName.
    - when: [claim.size > 100Ti]
      unless: ['skuName|storageAccountType matches (?i)V2_']
      verdict: warn
      problem: only a share with a V2 skuName can be larger than 100Ti
      fix: Request 100Ti or less.
    - when: [claim.size > 256Ti, 'skuName|storageAccountType matches (?i)V2_']
      verdict: warn
      problem: a share is at most 256Ti
      fix: Request 256Ti or less.
    - when: ['claim.expands.shareName matches ^.{64}|\.', 'shareName matches \$\{pvc\.metadata\.']
      verdict: warn
      problem: with this PVC's names, shareName has a dot or more than the 63 characters that Azure allows a share
      fix: Give the PVC a shorter name with no dot.
placement:
  attaches: false
mounts: [cifs, nfs]
volumes:
  block: []
  checks:
    - when: [volume.attributes.shareName unset]
      unless: ['volume.handle matches #.*#[^#]']
      problem: the node cannot mount a PV without the attribute shareName
      fix: Add shareName, with the file share's name.
    - when: [volume.attributes.protocol set]
      unless: [volume.attributes.protocol in smb nfs]
      problem: protocol must be smb or nfs, in lower case
      fix: Use one of these values.
    - when: ['volume.mountOptions matches ^(uid|gid|file_mode|dir_mode|mfsymlinks|nobrl)(=|$)', volume.attributes.protocol in nfs]
      problem: an nfs share takes no SMB options such as uid, dir_mode or mfsymlinks
      fix: Remove them from mountOptions.
