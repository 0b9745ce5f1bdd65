name: blob.csi.azure.com
version: v1.27.9
source: [github.com/kubernetes-sigs/blob-csi-driver]
oldest: v1.11.0
unknownKeys: refused
anyCaseKeys: true
parameters:
  protocol: {oneOf: [fuse, fuse2, nfs, aznfs, nfsv3], grows: true, allowEmpty: true}
  accessTier: {oneOf: [Hot, Cool, Cold, Premium], grows: true, allowEmpty: true}
  publicNetworkAccess: {oneOf: [Enabled, Disabled, SecuredByPerimeter], grows: true, allowEmpty: true}
  fsGroupChangePolicy: {oneOf: [None, Always, OnRootMismatch], allowEmpty: true}
  storeAccountKey:
    type: any-case-switch
    otherwise: true
    # No key is stored then, whatever the switch says.
    warnWhen:
      - protocol in nfs aznfs nfsv3
      - secret.provisioner set
      - azureStorageAuthType matches (?i)^msi$
      - mountWithWorkloadIdentityToken true
  tags:
    pattern: '^\s*[^=,\s][^=,]*=[^,]*(,\s*[^=,\s][^=,]*=[^,]*)*$'
    expects: 'tags written as key=value,key=value'
    allowEmpty: true
    unless: ['tagValueDelimiter matches [^,]']
  softDeleteBlobs: {type: integer, min: 1, max: 365}
  softDeleteContainers: {type: integer, min: 1, max: 365}
  getLatestAccountKey: {type: boolean}
  allowSharedKeyAccess: {type: boolean}
  # These choose or make an account, so they are not read when one is given.
  matchTags: &account {type: any-case-switch, warnWhen: [storageAccount|secret.provisioner set]}
  enableBlobVersioning: *account
  allowBlobPublicAccess: *account
  requireInfraEncryption: *account
  # NFS always turns it on.
  isHnsEnabled: {type: any-case-switch, warnWhen: [storageAccount|secret.provisioner set, protocol in nfs aznfs nfsv3]}
  useDataPlaneAPI: {type: any-case-switch, warnWhen: [secret.provisioner set]}
  # The node reads it, and fails the mount on anything else.
  mountWithWorkloadIdentityToken: {type: boolean}
  networkEndpointType: {oneOf: [privateEndpoint], allowEmpty: true, anyCase: true, bad: warn}
  mountPermissions: {type: octal, allowEmpty: true}
  containerNamePrefix: {pattern: '^[a-z0-9][a-z0-9-]{0,19}$', expects: at most 20 lower-case letters and digits and inner dashes, allowEmpty: true}
  skuName: {}
  storageAccountType: {}
  containerName: {}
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
  msiEndpoint: {}
  blobStorageAccountType: {}
  azureStorageAuthType: {}
  azureStorageIdentityClientID: {}
  azureStorageIdentityObjectID: {}
  azureStorageIdentityResourceID: {}
  azureStorageAADEndpoint: {}
# Valid on a ready-made volume only.
refusedKeys: [azureStorageSPNClientID, azureStorageSPNTenantID, keyVaultURL, keyVaultSecretName, keyVaultSecretVersion,
  storageAccountName, getAccountKeyFromSecret]
checks:
  - when: [containerName set, containerNamePrefix set]
    problem: containerName and containerNamePrefix cannot both be set
    fix: Keep only one of them.
  - when: [enableBlobVersioning true, protocol in nfs aznfs nfsv3]
    problem: enableBlobVersioning cannot be used with NFS
    fix: Remove enableBlobVersioning.
  - when: [enableBlobVersioning true, isHnsEnabled true]
    problem: enableBlobVersioning cannot be used with isHnsEnabled
    fix: Keep only one of them.
  - when: [allowSharedKeyAccess false]
    unless:
      - storeAccountKey false
      - protocol in nfs aznfs nfsv3
      - azureStorageAuthType matches (?i)^msi$
      - mountWithWorkloadIdentityToken true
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
    since: v1.23.4
    problem: a privateEndpoint takes one subnetName
    fix: Name a single subnet.
claims:
  block: []
  unsupported: [snapshot, attributesClass]
  checks:
    - when: ['claim.expands.containerName matches ^.{64}|\.', 'containerName matches \$\{pvc\.metadata\.']
      verdict: warn
      problem: with this PVC's names, containerName has a dot or more than the 63 characters that Azure allows a container
      fix: Give the PVC a shorter name with no dot.
placement:
  attaches: false
volumes:
  block: []
  checks:
    - when: [volume.attributes.containerName unset]
      unless: ['volume.handle matches #.*#[^#]']
      problem: the node cannot mount a PV without the attribute containerName
      fix: Add containerName, with the container's name.
