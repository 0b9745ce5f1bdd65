name: csi.san.synology.com
version: v1.2.1
source: [github.com/SynologyOpenSource/synology-csi]
oldest: v1.1.0
parameters:
  protocol: {oneOf: [iscsi, smb, nfs], anyCase: true, allowEmpty: true, grows: true}
  mountPermissions: {type: octal, allowEmpty: true, since: v1.2.0}
  dsm: {}
  location: {}
  type: {}
  fsType: {}
  formatOptions: {}
  thin_provisioning: {}
  enableSpaceReclamation: {}
  enableFuaSyncCache: {}
checks:
  - when: ['enableSpaceReclamation matches (?i)^\s*(true|yes|1)\s*$', thin_provisioning set]
    unless: ['thin_provisioning matches (?i)^\s*(true|yes|1)\s*$']
    since: v1.2.1
    problem: enableSpaceReclamation needs a thin LUN
    fix: Remove one of enableSpaceReclamation and thin_provisioning.
  - when: ['class.mountOptions matches ^nfsvers=']
    unless: [class.mountOptions in nfsvers=3 nfsvers=4 nfsvers=4.0 nfsvers=4.1]
    since: v1.2.0
    problem: nfsvers must be 3, 4, 4.0 or 4.1
    fix: Use nfsvers=4.1.
  - when: ['protocol matches (?i)^smb$', secret.node-stage unset]
    verdict: warn
    problem: SMB volumes need a node-stage Secret, so PVCs would bind and pods would not start
    fix: Add csi.storage.k8s.io/node-stage-secret-name and csi.storage.k8s.io/node-stage-secret-namespace.
mounts: [disk, nfs, cifs]
placement:
  attaches: true
claims:
  filesystem: [ReadWriteOnce, ReadWriteMany]
  block: [ReadWriteOnce, ReadWriteMany]
  checks:
    - when: [claim.size < 1Gi]
      problem: volumes must be 1Gi or more
      fix: Request at least 1Gi.
    - when: [claim.size > claim.sourceSize]
      problem: a clone must have the same size as its source
      fix: Request the capacity of the source volume, and expand the clone afterwards.
    - when: [claim.volumeMode in Block, 'protocol matches (?i)^(smb|nfs)$']
      verdict: warn
      problem: a shared folder cannot be used as a Block volume
      fix: 'Use volumeMode Filesystem, or a class with protocol: iscsi.'
    - when: [claim.accessModes in ReadWriteMany, claim.volumeMode in Filesystem]
      unless: ['protocol matches (?i)^(smb|nfs)$', class.fstype in ocfs2 gfs2]
      verdict: warn
      problem: a ReadWriteMany PVC lets several nodes mount the filesystem of one iSCSI LUN, which corrupts it
      fix: Use ReadWriteOnce, or a class with protocol nfs or smb.
