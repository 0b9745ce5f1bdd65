name: filestore.csi.storage.gke.io
version: v1.13.1
unknownKeys: refused
anyCaseKeys: true
# Share pools and the stateful multishare controller take other code paths.
uncertainWhen: [share-pool set, multishare true]
parameters:
  tier:
    oneOf: [standard, premium, basic_hdd, basic_ssd, high_scale_ssd, zonal, regional, enterprise]
    anyCase: true
    bad: warn
  connect-mode: {oneOf: [DIRECT_PEERING, PRIVATE_SERVICE_ACCESS], grows: true}
  protocol: {oneOf: [NFS_V3, NFS_V4_1], bad: warn}
  nfs-export-options-on-create: {type: json-array}
  labels: {pattern: '^[^=,]+=[^=,]*(,[^=,]+=[^=,]*)*$', expects: 'labels written as key=value,key=value', allowEmpty: true}
  max-volume-size: {oneOf: [128Gi, 256Gi, 512Gi, 1024Gi, 1Ti]}
  network: {}
  instance-encryption-kms-key: {}
  reserved-ipv4-cidr: {}
  reserved-ip-range: {}
  resource-tags: {}
  mount-options: {}
  multishare: {}
  instance-storageclass-label: {}
  share-pool: {}
  csiProvisionerSecretName: {}
  csiProvisionerSecretNamespace: {}
refusedKeys: [location]
checks:
  - when: [multishare|instance-storageclass-label|max-volume-size present]
    unless: [multishare true, share-pool set]
    problem: 'multishare, instance-storageclass-label and max-volume-size are refused unless multishare is "true", even multishare: "false"'
    fix: 'Remove this parameter, or set multishare: "true".'
  - when: [multishare true, instance-storageclass-label unset]
    unless: [share-pool set]
    certain: true
    problem: multishare needs instance-storageclass-label
    fix: Add instance-storageclass-label.
  - when: [tier set, multishare true]
    unless: ['tier matches (?i)^enterprise$']
    problem: multishare needs tier enterprise
    fix: 'Set tier: enterprise.'
  - when: [mount-options present, multishare true]
    problem: mount-options is refused with multishare
    fix: Move the options to the class's mountOptions.
  - when: ['reserved-ip-range matches ^[0-9.]+/[0-9]+$', connect-mode in PRIVATE_SERVICE_ACCESS]
    problem: with PRIVATE_SERVICE_ACCESS, reserved-ip-range must name an allocated range, not a CIDR
    fix: Use the name of the range.
  - when: [protocol in NFS_V4_1, 'tier matches (?i)^(standard|premium|basic_hdd|basic_ssd)$']
    verdict: warn
    problem: this tier has no NFS_V4_1, so the driver refuses it or falls back to version 3
    fix: Use tier zonal, regional or enterprise.
claims:
  block: []
  checks:
    - when: [claim.source in clone]
      problem: the driver cannot clone claims
      fix: Remove the data source, and copy the data in with a Job.
