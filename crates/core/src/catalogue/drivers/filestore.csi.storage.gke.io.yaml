name: filestore.csi.storage.gke.io
version: v1.13.1
source: [github.com/kubernetes-sigs/gcp-filestore-csi-driver]
oldest: v1.2.0
unknownKeys: refused
anyCaseKeys: true
# Share pools and the stateful multishare controller take other code paths.
uncertainWhen: [share-pool set, 'multishare matches (?i)^true$']
parameters:
  tier:
    oneOf: [standard, premium, basic_hdd, basic_ssd, high_scale_ssd, zonal, regional, enterprise]
    anyCase: true
    bad: warn
  connect-mode: {oneOf: [DIRECT_PEERING, PRIVATE_SERVICE_ACCESS], grows: true}
  protocol: {oneOf: [NFS_V3, NFS_V4_1], allowEmpty: true, bad: warn}
  nfs-export-options-on-create: {type: json-array, allowEmpty: true}
  labels:
    # Lower-case letters, digits, _ and -. Letters outside ASCII pass.
    pattern: '^\s*[^\x00-\x60\x7b-\x7f][^\x00-\x2c./:-\x5e\x60\x7b-\x7f]{0,62}\s*=\s*[^\x00-\x2c./:-\x5e\x60\x7b-\x7f]{0,63}\s*(,\s*[^\x00-\x60\x7b-\x7f][^\x00-\x2c./:-\x5e\x60\x7b-\x7f]{0,62}\s*=\s*[^\x00-\x2c./:-\x5e\x60\x7b-\x7f]{0,63}\s*)*$'
    expects: 'labels written as key=value,key=value in lower-case letters, digits, _ and -'
    allowEmpty: true
  max-volume-size: {exactKey: true}
  network: {}
  instance-encryption-kms-key: {}
  reserved-ipv4-cidr:
    pattern: '^\d+(\.\d+){3}/0*[12]?\d$'
    expects: an IPv4 range of /29 or larger, such as 10.0.0.0/24
    unless: [connect-mode in PRIVATE_SERVICE_ACCESS]
  reserved-ip-range: {}
  resource-tags:
    pattern: '^[^/,]+/[^/,]+/[^/,]+(,[^/,]+/[^/,]+/[^/,]+)*$'
    expects: a comma-separated list of parent/key/value
    allowEmpty: true
  mount-options: {}
  multishare: {exactKey: true}
  # The driver's webhook fills it in from the name of the class.
  instance-storageclass-label: {}
  share-pool: {}
  csiProvisionerSecretName: {}
  csiProvisionerSecretNamespace: {}
refusedKeys: [location]
checks:
  - when: [multishare|instance-storageclass-label|max-volume-size present]
    unless: ['multishare matches (?i)^true$', share-pool set]
    problem: 'multishare, instance-storageclass-label and max-volume-size are refused unless multishare is "true", even multishare: "false"'
    fix: 'Remove this parameter, or set multishare: "true".'
  - when: ['instance-storageclass-label matches ^$|^.{64}|[\x00-\x2c./:-\x5e\x60\x7b-\x7f]', 'multishare matches (?i)^true$']
    unless: [share-pool set]
    certain: true
    problem: instance-storageclass-label must be 1 to 63 lower-case letters, digits, _ and -
    fix: Use a label of that form.
  # The driver compares bytes, so other spellings of the four sizes pass.
  - when: [max-volume-size present, 'multishare matches (?i)^true$']
    unless:
      - share-pool set
      - max-volume-size in 128Gi 256Gi 512Gi 1024Gi 1Ti 131072Mi 262144Mi 524288Mi 1048576Mi
      - 'max-volume-size matches ^\+|^0\d|\.|\d{9}'
    certain: true
    problem: max-volume-size must be 128Gi, 256Gi, 512Gi or 1Ti
    fix: Use one of those sizes.
  - when: ['nfs-export-options-on-create matches "anon[UG]id"\s*:\s*\d']
    problem: anonUid and anonGid in nfs-export-options-on-create must be JSON strings
    fix: Put the numbers in double quotes.
  - when: [tier set, 'multishare matches (?i)^true$']
    unless: [tier in enterprise]
    problem: multishare needs tier enterprise
    fix: 'Set tier: enterprise.'
  - when: [mount-options present, 'multishare matches (?i)^true$']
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
  unsupported: [clone]
  checks:
    - when: [claim.size < 10Gi, 'multishare matches (?i)^true$']
      unless: [share-pool set]
      certain: true
      problem: multishare volumes start at 10Gi, and the driver does not round up
      fix: Request at least 10Gi.
    # A class with max-volume-size needs the same flag.
    - when: [claim.size < 100Gi, 'multishare matches (?i)^true$']
      unless: [share-pool set, claim.size < 10Gi, max-volume-size present]
      verdict: warn
      problem: multishare volumes start at 100Gi, unless the driver runs with --feature-max-shares-per-instance
      fix: Request at least 100Gi, or check that the driver has that flag.
    - when: [claim.size > 1Ti, 'multishare matches (?i)^true$']
      unless: [share-pool set, max-volume-size present]
      certain: true
      problem: multishare volumes are at most 1Ti
      fix: Request at most 1Ti, or use a class without multishare.
    - when: [claim.size > max-volume-size, 'multishare matches (?i)^true$']
      unless: [share-pool set]
      certain: true
      problem: the request is above the class's max-volume-size
      fix: Request less, or use another class.
    - when: [claim.size set, 'multishare matches (?i)^true$']
      unless: [share-pool set, claim.size multipleOf 1Gi, claim.size < 10Gi]
      certain: true
      problem: the size of a multishare volume must be a multiple of 1Gi, and the driver does not round up
      fix: Request a whole number of Gi.
    - when: [claim.size > 100Ti]
      unless: ['multishare matches (?i)^true$']
      verdict: warn
      problem: an instance is at most 100Ti
      fix: Request 100Ti or less.
placement:
  attaches: false
mounts: [nfs]
volumes:
  block: []
  checks:
    - when: [volume.attributes.ip unset]
      problem: the node cannot mount a PV without the attribute ip
      fix: Add ip, with the instance's address.
    - when: [volume.attributes.volume unset]
      unless: ['volume.handle matches ^modeMultishare/']
      problem: the node cannot mount a PV without the attribute volume
      fix: Add volume, with the share's name.
    - when: ['volume.attributes.ip matches [g-zG-Z/]']
      problem: the attribute ip must be an IP address, not a name
      fix: Use the instance's IP address.
