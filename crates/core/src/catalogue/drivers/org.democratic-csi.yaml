# It has no name of its own: each installation chooses one, and a backend.
name: org.democratic-csi
version: v1.9.4
source: [github.com/democratic-csi/democratic-csi]
oldest: v1.6.3
alsoNamed: [democratic-csi]
parameters:
  fsType: {}
  detachedVolumesFromSnapshots: {}
  detachedVolumesFromVolumes: {}
  lunTemplate: {}
  targetTemplate: {}
  democratic-csi.org/: {prefix: true}
checks:
  - when: [class.fstype in nfs4 nfs3 smb smb3]
    verdict: warn
    problem: no backend takes this filesystem type, so no PVC would be provisioned
    fix: Use nfs or cifs, and choose the version in mountOptions.
claims:
  # Only the filesystem type shows which kind of backend the class has.
  checks:
    - when: [claim.accessModes in ReadWriteMany, claim.volumeMode in Filesystem, class.fstype in ext3 ext4 xfs btrfs]
      verdict: warn
      problem: a block backend refuses ReadWriteMany for a filesystem, unless the driver's csi.access_modes allows it
      fix: Use ReadWriteOnce, or a class of an NFS or SMB backend.
    - when: [claim.volumeMode in Block, class.fstype in nfs cifs]
      verdict: warn
      problem: an NFS or SMB backend cannot create Block volumes
      fix: Use volumeMode Filesystem, or a class of an iSCSI or NVMe-oF backend.
