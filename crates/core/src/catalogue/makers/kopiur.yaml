name: kopiur
version: '239174edbbe9'
source:
  - github.com/home-operations/kopiur@239174edbbe9
  - github.com/home-operations/kopiur@0afbcc1156ba
  - github.com/home-operations/kopiur@2c3a49dbb09f
crds: [kopiur.home-operations.com]
resources:
  kopiur.home-operations.com/ClusterRepository:
    asks:
      - {kind: StorageClass, each: [spec.moverDefaults.*], when: [.capacity], name: <.storageClassName>}
  kopiur.home-operations.com/SnapshotPolicy:
    asks:
      - {kind: StorageClass, name: <spec.mover.cache.storageClassName>}
      - {kind: VolumeSnapshotClass, name: <spec.volumeSnapshotClassName>}
  kopiur.home-operations.com/Restore:
    makes:
      - {kind: PersistentVolumeClaim, name: <spec.target.pvc.name>}
    asks:
      - {kind: StorageClass, name: <spec.target.pvc.storageClassName>}
