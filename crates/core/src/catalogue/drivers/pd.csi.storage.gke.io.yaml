name: pd.csi.storage.gke.io
version: v1.26.4
source: [github.com/kubernetes-sigs/gcp-compute-persistent-disk-csi-driver, cloud.google.com/compute/docs/disks]
oldest: v1.5.1
unknownKeys: refused
anyCaseKeys: true
uncertainWhen: ['type matches (?i)^dynamic$']
parameters:
  type:
    oneOf: [pd-standard, pd-balanced, pd-ssd, pd-extreme, hyperdisk-balanced, hyperdisk-balanced-high-availability,
      hyperdisk-extreme, hyperdisk-throughput, hyperdisk-ml, dynamic]
    anyCase: true
    allowEmpty: true
    bad: warn
  replication-type:
    oneOf: [none, regional-pd]
    anyCase: true
    allowEmpty: true
    unless: ['type matches (?i)^hyperdisk-balanced-high-availability$']
  labels:
    # Lower-case letters, digits, _ and -. Letters outside ASCII pass.
    pattern: '^\s*[^\x00-\x60\x7b-\x7f][^\x00-\x2c./:-\x5e\x60\x7b-\x7f]{0,62}\s*=\s*[^\x00-\x2c./:-\x5e\x60\x7b-\x7f]{0,63}\s*(,\s*[^\x00-\x60\x7b-\x7f][^\x00-\x2c./:-\x5e\x60\x7b-\x7f]{0,62}\s*=\s*[^\x00-\x2c./:-\x5e\x60\x7b-\x7f]{0,63}\s*)*$'
    expects: 'labels written as key=value,key=value in lower-case letters, digits, _ and -'
    allowEmpty: true
  resource-tags:
    pattern: '^\s*([1-9]\d{0,31}|[a-z][a-z0-9-]{4,28}[a-z0-9])\s*/\s*[[:alnum:]]([\w.-]{0,61}[[:alnum:]])?\s*/\s*[[:alnum:]]([\w\s.@%=+:*#&()\[\]{}-]{0,61}[[:alnum:]])?\s*(,\s*([1-9]\d{0,31}|[a-z][a-z0-9-]{4,28}[a-z0-9])\s*/\s*[[:alnum:]]([\w.-]{0,61}[[:alnum:]])?\s*/\s*[[:alnum:]]([\w\s.@%=+:*#&()\[\]{}-]{0,61}[[:alnum:]])?\s*)*$'
    expects: a comma-separated list of parent/key/value, where parent is an organization's number or a project's ID, and key and value start and end with a letter or digit
    allowEmpty: true
  provisioned-iops-on-create: {type: quantity, expects: 'a number such as "3000"'}
  provisioned-throughput-on-create: {type: quantity, expects: a quantity such as 250Mi}
  availability-class: {oneOf: [none, regional-hard-failover], anyCase: true}
  enable-confidential-storage: {oneOf: ['true', 'false'], anyCase: true}
  enable-multi-zone-provisioning: {oneOf: ['true', 'false'], anyCase: true}
  storage-pools:
    pattern: '^projects/[^/,]+/zones/[^/,]+/storagePools/[^/,]+(,projects/[^/,]+/zones/[^/,]+/storagePools/[^/,]+)*$'
    expects: a comma-separated list of projects/PROJECT/zones/ZONE/storagePools/NAME
  data-cache-size: {type: quantity, min: 1, expects: a size such as 50Gi}
  data-cache-mode: {oneOf: [writeback, writethrough]}
  use-allowed-disk-topology: {type: any-case-switch}
  disk-type-preference: {oneOf: [hyperdisk-type, pd-type], anyCase: true, allowEmpty: true}
  disk-encryption-kms-key: {}
  access-mode: {}
  hyperdisk-type: {}
  pd-type: {}
  csiProvisionerSecretName: {exactKey: true}
  csiProvisionerSecretNamespace: {exactKey: true}
refusedKeys: [encrypted, kmsKeyId, iops, iopsPerGB, throughput]
checks:
  - when: [enable-confidential-storage true]
    unless: ['disk-encryption-kms-key matches projects/[^/]+/locations/[^/]+/keyRings/[^/]+/cryptoKeys/[^/]+']
    problem: enable-confidential-storage needs a full key name in disk-encryption-kms-key
    fix: 'Add disk-encryption-kms-key: projects/PROJECT/locations/LOCATION/keyRings/RING/cryptoKeys/KEY.'
  - when: ['availability-class matches (?i)^regional-hard-failover$']
    unless: ['replication-type matches (?i)^regional-pd$', 'type matches (?i)^hyperdisk-balanced-high-availability$']
    problem: availability-class regional-hard-failover needs a regional disk
    fix: 'Add replication-type: regional-pd.'
  - when: [storage-pools set]
    unless: ['type matches (?i)^hyperdisk-(balanced|throughput)$']
    problem: storage-pools needs type hyperdisk-balanced or hyperdisk-throughput
    fix: Use one of those types, or remove storage-pools.
  - when: [storage-pools set, 'replication-type matches (?i)^regional-pd$']
    problem: storage-pools cannot be used with regional disks
    fix: Remove replication-type or storage-pools.
  - when: [storage-pools set, enable-confidential-storage true]
    problem: storage-pools cannot be used with enable-confidential-storage
    fix: Keep only one of them.
  - when: [hyperdisk-type|pd-type|disk-type-preference present]
    unless: ['type matches (?i)^dynamic$']
    problem: hyperdisk-type, pd-type and disk-type-preference need type dynamic
    fix: 'Set type: dynamic, or remove this parameter.'
  # Earlier releases, but for v1.14.6, ignore it.
  - when: ['provisioned-throughput-on-create matches ^-[1-9]']
    since: v1.16.0
    problem: provisioned-throughput-on-create cannot be negative
    fix: Use a quantity such as 250Mi.
  - when: ['provisioned-throughput-on-create matches ^[0-9]{1,5}$']
    verdict: warn
    problem: provisioned-throughput-on-create without a unit counts bytes, so this asks for 1 MiB/s
    fix: Add the unit, as in 250Mi.
  - when: [provisioned-iops-on-create|provisioned-throughput-on-create set, 'type matches (?i)^pd-(standard|balanced|ssd)$']
    verdict: warn
    problem: this disk type has no provisioned IOPS or throughput
    fix: Use a hyperdisk type, or remove this parameter.
claims:
  filesystem: [ReadWriteOnce, ReadOnlyMany]
  checks:
    - when: [claim.accessModes in ReadOnlyMany, claim.source unset]
      unless: ['type matches (?i)^hyperdisk-ml$']
      problem: ReadOnlyMany needs a snapshot or PVC to copy from, since the volume would stay empty
      fix: Set spec.dataSource, or remove ReadOnlyMany.
    - when: [claim.accessModes in ReadOnlyMany ReadWriteMany, 'type matches (?i)^hyperdisk-(extreme|throughput)$']
      since: v1.17.0
      problem: hyperdisk-extreme and hyperdisk-throughput attach to one node, so they support neither ReadWriteMany nor ReadOnlyMany
      fix: Use ReadWriteOnce.
    - when: [claim.accessModes in ReadOnlyMany, 'type matches (?i)^hyperdisk-balanced-high-availability$']
      problem: hyperdisk-balanced-high-availability does not support ReadOnlyMany
      fix: Use ReadWriteOnce.
    - when: [claim.source in clone, storage-pools set]
      problem: a class with storage-pools cannot clone PVCs
      fix: Restore from a snapshot, or use another class.
    - when: [claim.source in clone, enable-multi-zone-provisioning true]
      problem: a class with enable-multi-zone-provisioning cannot clone PVCs
      fix: Restore from a snapshot, or use another class.
    - when: [claim.source in snapshot, enable-multi-zone-provisioning true]
      unless: [claim.accessModes in ReadOnlyMany]
      problem: a class with enable-multi-zone-provisioning restores snapshots only as ReadOnlyMany
      fix: Use ReadOnlyMany, or another class.
    # A request below 1Gi counts as 1Gi.
    - when: [claim.size < claim.sourceSize, claim.source in clone, claim.sourceSize > 1Gi]
      since: v1.6.0
      problem: a clone must request at least the capacity of its source volume
      fix: Request that capacity, in whole Gi.
    # The driver's flags list the types that take one.
    - when: [claim.attributesClass set]
      unless: ['type matches (?i)^(hyperdisk-.*|dynamic)$']
      verdict: warn
      problem: a VolumeAttributesClass is refused for this disk type, unless the driver is set to allow it
      fix: Use a class with a hyperdisk type, or remove volumeAttributesClassName.
    # Compute Engine's error: "Disk size cannot be smaller than 4 GB for disk type hyperdisk-balanced".
    - when: [claim.size < 4Gi, 'type matches (?i)^hyperdisk-balanced$']
      unless: [claim.size > 3Gi]
      verdict: warn
      problem: hyperdisk-balanced disks start at 4Gi, and the driver does not round up
      fix: Request at least 4Gi.
    # The size that the driver's own end-to-end tests have for this type.
    - when: [claim.size < 2Ti, 'type matches (?i)^hyperdisk-throughput$']
      unless: [claim.size > 2047Gi]
      verdict: warn
      problem: hyperdisk-throughput disks start at 2Ti, and the driver does not round up
      fix: Request at least 2Ti.
    - when: [claim.size > 64Ti]
      unless: ['type matches (?i)^(hyperdisk-|dynamic)']
      verdict: warn
      problem: a Persistent Disk is at most 64Ti
      fix: Request 64Ti or less.
defaultFilesystem: ext4
placement:
  attaches: true
  within: zone
  unless:
    - 'replication-type matches (?i)^regional-pd$'
    - 'type matches (?i)^hyperdisk-balanced-high-availability$'
    - enable-multi-zone-provisioning true
  # With use-allowed-disk-topology the scheduler keeps pods off these nodes. The series are from the table of the driver's
  # node labeller. It lists Persistent Disks for c4a and n4, where users report that Compute Engine refuses them.
  nodes:
    - label: node.kubernetes.io/instance-type
      matches: '^(c4[ad]?|n4[ad]?|m4|x4|a4x?|g4|h4d|ct6e|tpu7x)-'
      when: ['type matches (?i)^pd-', use-allowed-disk-topology unset]
      problem: this machine series attaches only Hyperdisks, and no pd-standard, pd-balanced, pd-ssd or pd-extreme disks
      fix: Use a class with type hyperdisk-balanced, or run the pod on another machine series.
    - label: node.kubernetes.io/instance-type
      matches: '^(c4[ad]?|n4[ad]?|m4|x4|a4x?|g4|h4d|ct6e|tpu7x)-'
      when: [type unset, use-allowed-disk-topology unset]
      problem: this machine series attaches only Hyperdisks, and a class with no type creates pd-standard disks
      fix: Use a class with type hyperdisk-balanced, or run the pod on another machine series.
    - label: node.kubernetes.io/instance-type
      matches: '^(a3|c3d?|h3|z3|ct5(l|lp|p))-'
      when: ['type matches (?i)^pd-standard$', use-allowed-disk-topology unset]
      problem: this machine series attaches no pd-standard disks
      fix: Use a class with type pd-balanced, or run the pod on another machine series.
    - label: node.kubernetes.io/instance-type
      matches: '^(a3|c3d?|h3|z3|ct5(l|lp|p))-'
      when: [type unset, use-allowed-disk-topology unset]
      problem: this machine series attaches no pd-standard disks, which is what a class with no type creates
      fix: Use a class with type pd-balanced, or run the pod on another machine series.
    - label: node.kubernetes.io/instance-type
      matches: '^(e2|g2|n1|n2d|t2[ad]|c2d?)-'
      when: ['type matches (?i)^hyperdisk-balanced', use-allowed-disk-topology unset]
      problem: this machine series attaches no hyperdisk-balanced disks
      fix: Use a class with type pd-balanced, or run the pod on another machine series.
    - label: node.kubernetes.io/instance-type
      matches: '^(c2d?|e2|n1|t2a)-'
      when: ['type matches (?i)^hyperdisk-(extreme|throughput|ml)$', use-allowed-disk-topology unset]
      problem: this machine series attaches no Hyperdisks
      fix: Use a class with type pd-balanced, or run the pod on another machine series.
volumes:
  filesystem: [ReadWriteOnce, ReadOnlyMany]
  checks:
    - when: ['volume.handle matches /']
      unless: ['volume.handle matches ^[^/]*/[^/]+/(zones|regions)/[^/]+/[^/]+/[^/]+$']
      problem: volumeHandle must be the disk's full ID, with nothing before it
      fix: Write projects/PROJECT/zones/ZONE/disks/NAME, or regions/REGION for a regional disk.
    - when: ['volume.handle matches ^[^/]+$']
      problem: volumeHandle must be the disk's full ID, not its name alone
      fix: Write projects/PROJECT/zones/ZONE/disks/NAME.
