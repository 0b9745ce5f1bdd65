name: zfs-localpv
version: v2.6.2
source: [github.com/openebs/zfs-localpv@d52f9a9a5731]
crds: [zfs.openebs.io, snapshot.storage.k8s.io]
makes:
  - {kind: CSIDriver, name: zfs.csi.openebs.io}
