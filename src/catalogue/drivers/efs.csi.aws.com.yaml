name: efs.csi.aws.com
version: v3.4.1
parameters:
  provisioningMode: {required: true, oneOf: [efs-ap, s3files-ap], grows: true}
  fileSystemId: {}
  directoryPerms: {}
  az: {}
  fileSystemIdConfigRef: {pattern: '^[^/]+/[^/]+/[^/]+$', expects: namespace/name/key, allowEmpty: true}
  fileSystemIdSecretRef: {pattern: '^[^/]+/[^/]+/[^/]+$', expects: namespace/name/key, allowEmpty: true}
  uid: {type: integer, min: 0}
  gid: {type: integer, min: 0}
  gidRangeStart: {type: integer, min: 1}
  gidRangeEnd: {type: integer, min: 1}
  basePath: {pattern: '^/*([^/]+/+){0,3}([^/]+/*)?$', expects: a path at most four folders deep}
  subPathPattern:
    pattern: '^(\$\{\.(PVC\.name|PVC\.namespace|PV\.name)\}|\$+[^{}$]|[^$}])*\$*$'
    expects: a path whose only tokens are ${.PVC.name}, ${.PVC.namespace} and ${.PV.name}
  ensureUniqueDirectory: {type: boolean-switch, otherwise: true}
  reuseAccessPoint: {type: boolean}
  enforceZoneAffinity: {type: boolean}
  enableTagging: {type: boolean}
checks:
  - when: [fileSystemId|fileSystemIdConfigRef|fileSystemIdSecretRef unset, provisioningMode set]
    problem: it names no file system
    fix: Add fileSystemId, fileSystemIdConfigRef or fileSystemIdSecretRef.
  - when: [fileSystemIdConfigRef|fileSystemIdSecretRef set, fileSystemId set]
    problem: fileSystemId cannot be combined with fileSystemIdConfigRef or fileSystemIdSecretRef
    fix: Keep one of them.
  - when: [fileSystemIdConfigRef set, fileSystemIdSecretRef set]
    problem: fileSystemIdConfigRef and fileSystemIdSecretRef cannot both be set
    fix: Keep one of them.
  - when: [gidRangeStart present]
    unless: [gidRangeEnd present]
    problem: gidRangeStart needs gidRangeEnd
    fix: Set both or neither.
  - when: [gidRangeEnd present]
    unless: [gidRangeEnd > gidRangeStart]
    problem: gidRangeEnd must be above gidRangeStart
    fix: Raise gidRangeEnd.
  - when: [gidRangeEnd present]
    unless: [gidRangeStart present]
    problem: gidRangeEnd needs gidRangeStart
    fix: Set both or neither.
  - when: [az set, provisioningMode in s3files-ap]
    problem: az cannot be used with s3files-ap
    fix: Remove az.
  - when: [reuseAccessPoint true, provisioningMode in s3files-ap]
    problem: reuseAccessPoint cannot be used with s3files-ap
    fix: Remove reuseAccessPoint.
  - when: ['basePath matches ^.{60}', subPathPattern unset]
    unless: ['basePath matches ^.{60,61}$']
    problem: basePath and the volume's name together exceed the 100 characters that an access point's path may have
    fix: Shorten basePath to 58 characters.
  - when: [class.fstype set, provisioningMode set]
    unless: [class.fstype in efs s3files]
    problem: the filesystem type (fstype) must be efs, s3files or left out; ext4 and nfs are refused
    fix: Remove this parameter.
  - when: [class.mountOptions in crossaccount, provisioningMode set]
    problem: crossaccount is refused as a mount option
    fix: Remove it, and set crossaccount in the provisioner's Secret.
  - when: [directoryPerms unset, provisioningMode in efs-ap]
    verdict: warn
    problem: AWS refuses to create an access point without directoryPerms
    fix: 'Add directoryPerms: "700".'
claims:
  filesystem: [ReadWriteOnce, ReadWriteMany]
  block: []
  checks:
    - when: [claim.source in snapshot clone]
      problem: the driver cannot restore snapshots or clone claims
      fix: Remove the data source, and copy the data in with a Job.
