name: efs.csi.aws.com
version: v3.4.1
source: [github.com/kubernetes-sigs/aws-efs-csi-driver]
# Older than any that EKS offered with Kubernetes 1.24.
oldest: v1.4.0
parameters:
  provisioningMode: {required: true, oneOf: [efs-ap, s3files-ap], grows: true}
  fileSystemId: {}
  directoryPerms: {}
  az: {refersTo: zone}
  fileSystemIdConfigRef: {pattern: '^[^/]+/\s*[^/\s][^/]*/[^/]+$', expects: namespace/name/key, allowEmpty: true, trim: true}
  fileSystemIdSecretRef: {pattern: '^[^/]+/\s*[^/\s][^/]*/[^/]+$', expects: namespace/name/key, allowEmpty: true, trim: true}
  uid: {type: integer, min: 0}
  gid: {type: integer, min: -1, expects: a whole number of at least 0}
  gidRangeStart: {type: integer, min: 1}
  gidRangeEnd: {type: integer, min: 1}
  # A path is at most five folders deep, and the volume's name is the last. The driver resolves . and .. first.
  basePath:
    pattern: '^/*([^/]+/+){0,3}([^/]+/*)?$'
    expects: a path at most four folders deep
    unless: [subPathPattern present, 'basePath matches (^|/)\.\.?(/|$)']
  subPathPattern:
    pattern: '^(\$\{\.(PVC\.name|PVC\.namespace|PV\.name)\}|\$+[^{}$]|[^$}])*\$*$'
    expects: a path whose only tokens are ${.PVC.name}, ${.PVC.namespace} and ${.PV.name}
  # Read only with subPathPattern.
  ensureUniqueDirectory: {type: boolean-switch, otherwise: true, warnWhen: [subPathPattern unset]}
  reuseAccessPoint: {type: boolean}
  enforceZoneAffinity: {type: boolean, since: v2.3.0}
  enableTagging: {type: boolean, since: v3.4.0}
checks:
  - when: [fileSystemId|fileSystemIdConfigRef|fileSystemIdSecretRef unset, provisioningMode set]
    problem: the class names no file system
    fix: Add fileSystemId, fileSystemIdConfigRef or fileSystemIdSecretRef.
  - when: [fileSystemIdConfigRef|fileSystemIdSecretRef set, fileSystemId set]
    since: v2.1.15
    problem: fileSystemId cannot be combined with fileSystemIdConfigRef or fileSystemIdSecretRef
    fix: Keep only one of them.
  - when: [fileSystemIdConfigRef set, fileSystemIdSecretRef set]
    problem: fileSystemIdConfigRef and fileSystemIdSecretRef cannot both be set
    fix: Keep only one of them.
  - when: [fileSystemIdConfigRef present, fileSystemIdConfigRef unset, fileSystemIdSecretRef set, fileSystemId unset]
    problem: an empty fileSystemIdConfigRef is read before fileSystemIdSecretRef, and refused
    fix: Remove fileSystemIdConfigRef.
  # v1.7.6 to v2.0.5 refuse it too. The other releases allocate a group.
  - when: [gid in -1]
    since: v2.1.7
    problem: gid cannot be negative
    fix: Remove gid, and the driver allocates one.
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
  - when: [az present, provisioningMode in s3files-ap]
    problem: az cannot be used with s3files-ap
    fix: Remove az.
  - when: [reuseAccessPoint present, provisioningMode in s3files-ap]
    problem: reuseAccessPoint cannot be used with s3files-ap, regardless of its value
    fix: Remove reuseAccessPoint.
  # The volume's name takes 40 characters.
  - when: ['basePath matches ^/?[^/].{57,}[^/]/?$']
    unless: [subPathPattern present, 'basePath matches //|(^|/)\.\.?(/|$)']
    problem: basePath and the volume's name together exceed the 100 characters that an access point's path may have
    fix: Shorten basePath to 58 characters.
  - when: [subPathPattern present, 'basePath+subPathPattern matches ^/*([^/]+/+){5}[^/]']
    unless: ['basePath|subPathPattern matches (^|/)\.\.?(/|$)']
    problem: basePath and subPathPattern together are deeper than the five folders that an access point's path may have
    fix: Remove a folder from one of them.
  - when: [subPathPattern present, 'basePath+subPathPattern matches ^/*([^/]+/+){5}$']
    unless: [ensureUniqueDirectory false, 'basePath|subPathPattern matches (^|/)\.\.?(/|$)']
    problem: after a final slash the unique suffix becomes a sixth folder, but an access point's path may have only five
    fix: End subPathPattern with a name, or remove a folder.
  # The unique suffix takes 37 characters. A token counts as one, the least that a name can have.
  - when: [subPathPattern present, 'basePath+subPathPattern matches ^/?(\$\{[^}]*\}|[^$/])(\$\{[^}]*\}|[^$]){62}']
    unless: [ensureUniqueDirectory false, 'basePath+subPathPattern matches //|(^|/)\.\.?(/|$)']
    problem: basePath, subPathPattern and the unique suffix exceed the 100 characters that an access point's path may have
    fix: Shorten them, so that with the names filled in they have at most 62 characters.
  - when:
      - 'subPathPattern matches \$\{\.PV\.name\}'
      - 'basePath+subPathPattern matches ^/?(\$\{[^}]*\}|[^$/])(\$\{[^}]*\}|[^$]){23,61}$'
    unless: [ensureUniqueDirectory false, 'basePath+subPathPattern matches //|(^|/)\.\.?(/|$)']
    problem: with the volume's name and the unique suffix, subPathPattern exceeds the 100 characters that an access point's path may have
    fix: 'Add ensureUniqueDirectory: "false", as the name of a volume is unique already.'
  - when: [subPathPattern present, ensureUniqueDirectory false, 'basePath+subPathPattern matches ^/?(\$\{[^}]*\}|[^$/])(\$\{[^}]*\}|[^$]){98,}[^/]']
    unless: ['basePath+subPathPattern matches //.|(^|/)\.\.?(/|$)']
    problem: basePath and subPathPattern together exceed the 100 characters that an access point's path may have
    fix: Shorten one of them.
  - when: [class.fstype set, provisioningMode in s3files-ap]
    unless: [class.fstype in efs s3files]
    problem: with s3files-ap, the filesystem type (fstype) must be s3files, efs or left out
    fix: Remove this parameter.
  - when: [class.fstype set, provisioningMode in efs-ap]
    unless: [class.fstype in efs s3files]
    problem: the filesystem type (fstype) must be efs, s3files or left out; ext4 and nfs are refused
    fix: Remove this parameter.
  - when: [class.mountOptions in crossaccount, provisioningMode set]
    since: v3.0.0
    problem: crossaccount is refused as a mount option
    fix: Remove it, and set crossaccount in the provisioner's Secret.
  - when: [directoryPerms unset, provisioningMode in efs-ap]
    verdict: warn
    problem: AWS refuses to create an access point without directoryPerms
    fix: 'Add directoryPerms: "700".'
  - when: ['fileSystemId matches ^(arn:|fsap-|fs-[0-9a-f]+[:./])']
    verdict: warn
    problem: fileSystemId must be the file system's ID alone, with no ARN, DNS name, path or access point
    fix: Write it as fs-0123456789abcdef0. An existing access point needs a PersistentVolume.
claims:
  filesystem: [ReadWriteOnce, ReadWriteMany]
  block: []
  unsupported: [snapshot, clone, attributesClass, resize]
  # These warn, as a file may not say which namespace the claim ends up in.
  checks:
    - when: ['claim.expands.basePath+subPathPattern matches ^/?[^/].{62}', 'subPathPattern matches \$\{\.PVC\.']
      unless: [ensureUniqueDirectory false, 'basePath+subPathPattern matches //|(^|/)\.\.?(/|$)']
      verdict: warn
      problem: with this PVC's names, basePath, subPathPattern and the unique suffix exceed the 100 characters that an access point's path may have
      fix: Shorten the PVC's name, or use a class in which the path has at most 62 characters.
    - when: ['claim.expands.basePath+subPathPattern matches ^/?[^/].{98,}[^/]', 'subPathPattern matches \$\{\.PVC\.', ensureUniqueDirectory false]
      unless: ['basePath+subPathPattern matches //.|(^|/)\.\.?(/|$)']
      verdict: warn
      problem: with this PVC's names, basePath and subPathPattern exceed the 100 characters that an access point's path may have
      fix: Shorten the PVC's name, or use a class with a shorter path.
placement:
  attaches: false
mounts: [nfs]
volumes:
  filesystem: [ReadWriteOnce, ReadWriteMany]
  block: []
  checks:
    - when: ['volume.handle matches ^(arn:|fsap-|fs-[0-9a-f]+[./])']
      problem: volumeHandle must begin with the file system's ID, and colons separate the path and the access point
      fix: Write fs-ID, fs-ID:/PATH or fs-ID::fsap-ID.
    - when: ['volume.handle matches ^(efs:|s3files:)?fs-[0-9a-f]+:fsap-']
      problem: after a single colon the access point is read as a path
      fix: Write two colons, as in fs-ID::fsap-ID.
    - when: ['volume.handle matches ^(efs:|s3files:)?fs-[0-9a-f]+:[^:]*:.']
      unless: ['volume.handle matches ^(efs:|s3files:)?fs-[0-9a-f]+:[^:]*:fsap-[^:/]*$']
      problem: the third part of volumeHandle must be an access point's ID, and nothing may follow it
      fix: Write fs-ID:/PATH or fs-ID:/PATH:fsap-ID.
    - when: [volume.mountOptions in tls, volume.attributes.encryptInTransit false]
      problem: the mount option tls contradicts encryptInTransit
      fix: Keep only one of them.
    - when: [volume.attributes.fileSystemId|volume.attributes.provisioningMode|volume.attributes.directoryPerms|volume.attributes.basePath|volume.attributes.accessPointId present]
      problem: the node refuses attributes that it does not know, including the class's parameters
      fix: Remove it. The file system, path and access point belong in volumeHandle.
