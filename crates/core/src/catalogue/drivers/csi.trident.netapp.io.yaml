name: csi.trident.netapp.io
version: v26.06.0
source: [github.com/NetApp/trident]
oldest: v22.04.0
# Trident does not register a class with a key or a value that it cannot parse.
unknownKeys: refused
# The operator makes a backend from such a class, and Trident then skips what it cannot parse.
uncertainWhen: [fsxFilesystemID present]
parameters:
  # These are matched against what the backends offer.
  backendType: &backend
    oneOf: [ontap-nas, ontap-nas-economy, ontap-nas-flexgroup, ontap-san, ontap-san-economy, solidfire-san, azure-netapp-files,
      azure-netapp-files-subvolume, google-cloud-netapp-volumes, google-cloud-netapp-volumes-san, gcp-cvs, aws-cvs, astrads-nas]
    bad: warn
  media: {oneOf: [hdd, hybrid, ssd], bad: warn}
  provisioningType: {oneOf: [thin, thick], bad: warn}
  nasType: &nas {oneOf: [nfs, smb], anyCase: true, bad: warn}
  sanType: &san {oneOf: [iscsi, nvme, fcp], anyCase: true, bad: warn}
  IOPS: {type: integer}
  snapshots: {type: boolean}
  clones: {type: boolean}
  encryption: {type: boolean}
  replication: {type: boolean}
  selector: &selector
    pattern: '^(\s*(!?[\w-]+|[\w-]+\s*(==?|!=)\s*[\w-]+|[\w-]+\s+(not)?in\s+\([\s\w,-]+\))\s*(;|$))+$'
    expects: terms such as a=b or a in (b,c), joined with semicolons, with only letters, digits, _ and - in names and values
  labels: *selector
  region: {}
  zone: {}
  storagePools: {}
  additionalStoragePools: {}
  excludeStoragePools: {}
  requiredStorage: {}
  fsType: {}
  # Each key may have this prefix.
  trident.netapp.io/: {prefix: true}
  trident.netapp.io/backendType: *backend
  trident.netapp.io/nasType: *nas
  trident.netapp.io/sanType: *san
  trident.netapp.io/selector: *selector
  # The operator makes a backend for FSx from these. It also reads rarer settings of a backend.
  fsxFilesystemID: {}
  storageDriverName: {}
  credentialsName: {}
  svmName: {}
  storagePrefix: {}
  limitVolumeSize: {}
  aggregate: {}
  nfsMountOptions: {}
  autoExportPolicy: {}
  autoExportCIDRs: {}
  useCHAP: {}
  nameTemplate: {}
  spaceAllocation: {}
  spaceReserve: {}
  snapshotPolicy: {}
  snapshotReserve: {}
  snapshotDir: {}
  unixPermissions: {}
  exportPolicy: {}
  securityStyle: {}
  splitOnClone: {}
  LUKSEncryption: {}
  tieringPolicy: {}
  qosPolicy: {}
  adaptiveQosPolicy: {}
  skipRecoveryQueue: {}
checks:
  - when: [storagePools set]
    unless: ['storagePools matches ^[^:;]+:[^;]+(;[^:;]+:[^;]+)*$']
    verdict: warn
    problem: storagePools is ignored unless each backend has its pools after a colon, so volumes could land on any backend
    fix: 'Write backend:pool1,pool2;other:.*'
  - when: [excludeStoragePools set]
    unless: ['excludeStoragePools matches ^[^:;]+:[^;]+(;[^:;]+:[^;]+)*$']
    verdict: warn
    problem: excludeStoragePools is ignored unless each backend has its pools after a colon, so no pool is excluded
    fix: 'Write backend:pool1,pool2;other:.*'
  - when: [additionalStoragePools set]
    unless: ['additionalStoragePools matches ^[^:;]+:[^;]+(;[^:;]+:[^;]+)*$']
    verdict: warn
    problem: additionalStoragePools is ignored unless each backend has its pools after a colon
    fix: 'Write backend:pool1,pool2;other:.*'
  - when: ['selector|labels|trident.netapp.io/selector matches ;$']
    problem: a selector cannot end in a semicolon
    fix: Remove the last semicolon.
  - when: ['nasType|trident.netapp.io/nasType matches (?i)^smb$', secret.node-stage unset]
    verdict: warn
    problem: SMB volumes need a node-stage Secret with the account to mount as
    fix: Add csi.storage.k8s.io/node-stage-secret-name and csi.storage.k8s.io/node-stage-secret-namespace.
  - when: [storagePrefix|limitVolumeSize|aggregate|nfsMountOptions|autoExportPolicy|autoExportCIDRs|useCHAP|nameTemplate|spaceAllocation|spaceReserve|snapshotPolicy|snapshotReserve|snapshotDir|unixPermissions|exportPolicy|securityStyle|splitOnClone|LUKSEncryption|tieringPolicy|qosPolicy|adaptiveQosPolicy|skipRecoveryQueue present]
    unless: [fsxFilesystemID present]
    verdict: warn
    problem: this is a setting of the backend, and Trident does not register a class that has it
    fix: Move it to the configuration of the backend.
  - when: [class.fstype set, backendType|trident.netapp.io/backendType in ontap-san ontap-san-economy solidfire-san google-cloud-netapp-volumes-san]
    unless: ['class.fstype matches (?i)^(ext3|ext4|xfs|raw)$', additionalStoragePools|requiredStorage set]
    verdict: warn
    problem: a SAN backend formats volumes only as ext3, ext4 or xfs
    fix: Use one of those filesystem types.
mounts: [disk, nfs, cifs]
placement:
  attaches: true
claims:
  # These warn, as an annotation on the class can add the pools of other backends.
  checks:
    - when: [claim.accessModes in ReadWriteMany, claim.volumeMode in Filesystem, backendType|trident.netapp.io/backendType in ontap-san ontap-san-economy solidfire-san google-cloud-netapp-volumes-san]
      unless: [additionalStoragePools|requiredStorage set]
      verdict: warn
      problem: a SAN backend supports ReadWriteMany only with volumeMode Block
      fix: Use ReadWriteOnce, or a class of a NAS backend.
    - when: [claim.accessModes in ReadWriteMany, claim.volumeMode in Filesystem, sanType|trident.netapp.io/sanType set]
      unless: [backendType|trident.netapp.io/backendType|additionalStoragePools|requiredStorage set]
      verdict: warn
      problem: sanType chooses a SAN backend, which supports ReadWriteMany only with volumeMode Block
      fix: Use ReadWriteOnce, or a class of a NAS backend.
    - when: [claim.volumeMode in Block, backendType|trident.netapp.io/backendType in ontap-nas ontap-nas-economy ontap-nas-flexgroup azure-netapp-files google-cloud-netapp-volumes gcp-cvs]
      unless: [additionalStoragePools|requiredStorage set]
      verdict: warn
      problem: a NAS backend cannot create Block volumes
      fix: Use volumeMode Filesystem, or a class of a SAN backend.
    - when: [claim.size < 1G, backendType|trident.netapp.io/backendType in solidfire-san]
      unless: [additionalStoragePools|requiredStorage set]
      verdict: warn
      problem: SolidFire volumes must be 1G or more
      fix: Request at least 1Gi.
    - when: [claim.size < 20Mi]
      unless: ['backendType|trident.netapp.io/backendType matches ^[^o]']
      until: v24.02
      problem: ONTAP volumes must be 20Mi or more
      fix: Request at least 20Mi.
