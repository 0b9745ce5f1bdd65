name: csi.scaleway.com
version: v0.3.6
source: [github.com/scaleway/scaleway-csi]
oldest: v0.1.8
unknownKeys: refused
anyCaseKeys: true
parameters:
  type: {oneOf: [b_ssd], since: v0.3.0}
  iops: {type: integer, min: 0}
  encrypted: {type: boolean}
checks:
  - when: [iops set, type in b_ssd]
    unless: [iops in 5000]
    problem: b_ssd volumes have 5000 IOPS
    fix: Remove type.
  - when: [encrypted true]
    unless: [secret.node-stage set]
    verdict: warn
    problem: encryption needs a node-stage Secret, so PVCs would bind and pods would not start
    fix: Name a Secret that has encryptionPassphrase in csi.storage.k8s.io/node-stage-secret-name and -namespace.
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  unsupported: [clone, attributesClass]
  checks:
    # Releases before v0.3.0 ask the cloud for the limit.
    - when: [claim.size < 1G]
      verdict: warn
      problem: the smallest volume is 1G
      fix: Request at least 1G.
volumes:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
defaultFilesystem: ext4
placement:
  attaches: true
  within: zone
