# Each mover has its own section under spec. Without a class, a source's copies take that of the source PVC.
name: volsync
version: v0.16.0
source: [github.com/backube/volsync@5ca54dab3f41]
charts: [volsync, volsync-perfectra1n]
crds: [volsync.backube]
resources:
  volsync.backube/ReplicationSource:
    asks:
      - kind: PersistentVolumeClaim
        each: [spec.*]
        when: [.storageClassName, .copyMethod=Snapshot]
        object:
          spec:
            storageClassName: <.storageClassName>
            accessModes: <.accessModes>
            resources: {requests: {storage: <.capacity>}}
            dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: volsync-<$name>-src}
      - kind: PersistentVolumeClaim
        each: [spec.*]
        when: [.storageClassName, .copyMethod=Clone]
        object:
          spec:
            storageClassName: <.storageClassName>
            accessModes: <.accessModes>
            resources: {requests: {storage: <.capacity>}}
            dataSource: {kind: PersistentVolumeClaim, name: <spec.sourcePVC>}
      - &cache
        kind: PersistentVolumeClaim
        each: [spec.*]
        when: [.cacheStorageClassName]
        object: {spec: {storageClassName: <.cacheStorageClassName>, accessModes: <.cacheAccessModes>, resources: {requests: {storage: <.cacheCapacity>}}}}
      - &snapshots {kind: VolumeSnapshotClass, each: [spec.*], when: [.copyMethod=Snapshot], name: <.volumeSnapshotClassName>}
      - {kind: PersistentVolumeClaim, name: <spec.sourcePVC>}
  volsync.backube/ReplicationDestination:
    makes:
      - {kind: PersistentVolumeClaim, name: volsync-<$name>-dest}
      - {kind: PersistentVolumeClaim, name: volsync-<$name>-dst}
    asks:
      - kind: PersistentVolumeClaim
        each: [spec.*]
        when: [.storageClassName]
        unless: [.destinationPVC]
        object: {spec: {storageClassName: <.storageClassName>, accessModes: <.accessModes>, resources: {requests: {storage: <.capacity>}}}}
      - *cache
      - *snapshots
      - {kind: PersistentVolumeClaim, each: [spec.*], name: <.destinationPVC>}
