name: ossplugin.csi.alibabacloud.com
version: v1.37.1
source: [github.com/kubernetes-sigs/alibaba-cloud-csi-driver]
oldest: v1.1.6
anyCaseKeys: true
parameters:
  agenticBucket: {}
  akId: {}
  akSecret: {}
  assumeRoleArn: {}
  authType: {}
  bucket: {}
  bucketSpace: {}
  bucketSpacePrefix: {}
  containerNetworkFileSystem: {}
  credentialProviderName: {}
  direct: {}
  dnsPolicy: {}
  encrypted: {oneOf: [kms, aes256], anyCase: true, allowEmpty: true, trim: true, bad: warn}
  externalId: {}
  fuseType: {oneOf: [ossfs, ossfs2], anyCase: true, allowEmpty: true, trim: true, bad: warn}
  kmsKeyId: {}
  metricsTop: {}
  oidcProviderArn: {}
  otherOpts: {}
  overlay: {}
  path: {}
  ramRole: {}
  region: {}
  roleArn: {}
  roleName: {}
  runtimeClass: {}
  sandboxCredProviderName: {}
  sandboxId: {}
  secretProviderClass: {}
  secretRef: {}
  serviceAccountName: {}
  sigVersion: {}
  url: {}
  useSharedPath: {}
  volumeAs: {}
checks:
  - when: [bucket set]
    unless: [url|containerNetworkFileSystem set]
    verdict: warn
    problem: a bucket cannot be mounted without url, so PVCs would bind and pods would not start
    fix: Add url, with the bucket's OSS endpoint.
  - when: [url set]
    unless: [bucket|agenticBucket|containerNetworkFileSystem set]
    verdict: warn
    problem: nothing can be mounted without bucket, so PVCs would bind and pods would not start
    fix: Add bucket.
  - when: ['path matches ^\s*[^/\s]']
    unless: ['fuseType|class.fstype matches (?i)^ossfs2$']
    verdict: warn
    problem: path must be absolute, so PVCs would bind and pods would not start
    fix: Start it with a slash.
  - when: [encrypted set, 'fuseType matches (?i)^ossfs2$']
    verdict: warn
    problem: ossfs2 does not support encrypted, so PVCs would bind and pods would not start
    fix: Remove encrypted, or use ossfs.
claims:
  unsupported: [snapshot, clone, attributesClass, resize]
volumes:
  block: []
  checks:
    - when: [volume.attributes.bucket unset]
      unless: [volume.attributes.containerNetworkFileSystem|volume.attributes.agenticBucket set]
      problem: the PV needs the attribute bucket
      fix: Add bucket.
    - when: [volume.attributes.url unset]
      unless: [volume.attributes.containerNetworkFileSystem set]
      problem: the PV needs the attribute url
      fix: Add url, with the bucket's OSS endpoint.
    - when: ['volume.attributes.path matches ^\s*[^/\s]']
      unless: ['volume.attributes.fuseType|volume.fsType matches (?i)^ossfs2$']
      problem: path must be absolute
      fix: Start it with a slash.
    - when: [volume.attributes.encrypted set]
      unless: ['volume.attributes.encrypted matches (?i)^\s*(kms|aes256)\s*$']
      problem: encrypted must be kms or aes256
      fix: Use one of these values, or remove it.
