# The other keys go to the array's storage provider, whose source is not public.
name: csi.hpe.com
version: v3.2.0
source: [github.com/hpe-storage/csi-driver]
oldest: v2.1.0
# A claim's annotations can then replace the keys that are checked here.
uncertainWhen: ['allowOverrides matches nfs|accessProtocol|hostEncryption']
parameters:
  nfsResources: {type: switch, bad: warn}
  hostEncryption: {oneOf: ['true', 'false'], unless: [nfsForeignStorageClass set]}
  nfsTolerationSeconds: {type: integer, bad: warn}
  nfsResourceLimitsCpuM: &quantity {type: quantity, bad: warn}
  nfsResourceLimitsMemoryMi: *quantity
  nfsResourceRequestsCpuM: *quantity
  nfsResourceRequestsMemoryMi: *quantity
  accessControlList: {}
  accessProtocol: {}
  allowOverrides: {}
  description: {}
  fsCreateOptions: {}
  fsMode: {}
  fsOwner: {}
  fsRepair: {}
  hostEncryptionSecretName: {}
  hostEncryptionSecretNamespace: {}
  nfsEnableProbes: {}
  nfsForeignStorageClass: {}
  nfsMountOptions: {}
  nfsNamespace: {}
  nfsNodeSelector: {}
  nfsProvisionerImage: {}
  nfsResourceLabel: {}
checks:
  # With a foreign class, another driver makes the disk behind the NFS server.
  - when: [secret.provisioner unset]
    unless: [nfsForeignStorageClass set]
    problem: the driver needs a provisioner Secret to reach the array
    fix: Add csi.storage.k8s.io/provisioner-secret-name and csi.storage.k8s.io/provisioner-secret-namespace.
  - when: [hostEncryption|hostEncryptionSecretNamespace present, hostEncryptionSecretName unset]
    unless: [hostEncryption in false, nfsForeignStorageClass set]
    problem: host encryption needs hostEncryptionSecretName
    fix: Add it, with the name of the Secret that contains the passphrase.
  - when: [hostEncryption|hostEncryptionSecretName present, hostEncryptionSecretNamespace unset]
    unless: [hostEncryption in false, nfsForeignStorageClass set]
    problem: host encryption needs hostEncryptionSecretNamespace
    fix: Add it, with the namespace of the Secret that contains the passphrase.
mounts: [disk, nfs]
claims:
  checks:
    # The driver looks at the first access mode only.
    - when: [claim.accessModes in ReadWriteMany ReadOnlyMany, claim.volumeMode in Filesystem]
      unless: [claim.accessModes in ReadWriteOnce, nfsResources in true, 'accessProtocol matches (?i)^nfs$']
      problem: a ReadWriteMany or ReadOnlyMany filesystem needs NFS
      fix: 'Use ReadWriteOnce, or a class with nfsResources: "true".'
    # The claim's annotation csi.hpe.com/nfsPVC can turn nfsResources off.
    - when: [claim.volumeMode in Block, nfsResources in true]
      verdict: warn
      problem: a class with nfsResources cannot create Block volumes
      fix: Use volumeMode Filesystem, or a class without nfsResources.
    - when: [claim.volumeMode in Block, 'accessProtocol matches (?i)^nfs$']
      problem: a class with accessProtocol nfs cannot create Block volumes
      fix: Use volumeMode Filesystem, or a class with another accessProtocol.
