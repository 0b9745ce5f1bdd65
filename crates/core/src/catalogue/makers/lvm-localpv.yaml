name: lvm-localpv
version: v1.5.0
source: [github.com/openebs/lvm-localpv@f3276f4cb264]
crds: [local.openebs.io, snapshot.storage.k8s.io]
makes:
  - {kind: CSIDriver, name: local.csi.openebs.io}
