# Before v1.20 the operator runs the drivers, and names them after its own namespace. Since then, the chart ceph-csi-drivers does.
name: rook-ceph
version: v1.20.6
source: [github.com/rook/rook]
crds: [ceph.rook.io, objectbucket.io, csi.ceph.io]
makes:
  - {kind: CSIDriver, before: 1.20.0, when: [csi.enableRbdDriver|true], name: <csi.csiDriverNamePrefix|$namespace>.rbd.csi.ceph.com}
  - {kind: CSIDriver, before: 1.20.0, when: [csi.enableCephfsDriver|true], name: <csi.csiDriverNamePrefix|$namespace>.cephfs.csi.ceph.com}
  - {kind: CSIDriver, before: 1.20.0, when: [csi.nfs.enabled], name: <csi.csiDriverNamePrefix|$namespace>.nfs.csi.ceph.com}
resources:
  ceph.rook.io/CephCluster:
    makes:
      - {kind: Secret, name: rook-csi-rbd-provisioner}
      - {kind: Secret, name: rook-csi-rbd-node}
      - {kind: Secret, name: rook-csi-cephfs-provisioner}
      - {kind: Secret, name: rook-csi-cephfs-node}
      - {kind: CSIDriver, unlessChart: rook-ceph, name: <$namespace>.rbd.csi.ceph.com}
      - {kind: CSIDriver, unlessChart: rook-ceph, name: <$namespace>.cephfs.csi.ceph.com}
    asks:
      - kind: PersistentVolumeClaim
        each: [spec.mon.volumeClaimTemplate, spec.storage.storageClassDeviceSets.*.volumeClaimTemplates.*]
        object: {spec: <.spec>}
  ceph.rook.io/CephObjectStoreUser:
    makes:
      - {kind: Secret, name: rook-ceph-object-user-<spec.store>-<$name>}
  objectbucket.io/ObjectBucketClaim:
    makes:
      - {kind: Secret, name: <$name>}
      - {kind: ConfigMap, name: <$name>}
    asks:
      - {kind: StorageClass, name: <spec.storageClassName>}
