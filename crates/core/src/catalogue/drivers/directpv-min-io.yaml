name: directpv-min-io
version: v4.1.6
source: [github.com/minio/directpv]
oldest: v4.0.0
parameters:
  fstype: {}
  directpv.min.io/access-tier: {oneOf: [Default, Hot, Warm, Cold], anyCase: true}
  directpv.min.io/volume-claim-id:
    pattern: '^[a-fA-F0-9]{8}(-[a-fA-F0-9]{4}){3}-[a-fA-F0-9]{12}$'
    expects: a UUID
    bad: warn
checks:
  - when: [class.fstype set]
    unless: [class.fstype in xfs]
    problem: the filesystem type must be xfs
    fix: 'Set csi.storage.k8s.io/fstype: xfs.'
  - when: [class.fstype unset]
    verdict: warn
    problem: the class must name the filesystem type xfs, unless the provisioner sidecar has it as its default
    fix: 'Add csi.storage.k8s.io/fstype: xfs.'
placement:
  attaches: false
  within: node
claims:
  filesystem: [ReadWriteOnce]
  block: []
  unsupported: [snapshot, clone, attributesClass]
