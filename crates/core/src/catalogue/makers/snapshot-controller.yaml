name: snapshot-controller
version: 5.2.0
source: [github.com/piraeusdatastore/helm-charts@5d733d8c44f6]
crds: [snapshot.storage.k8s.io, groupsnapshot.storage.k8s.io]
makes:
  - kind: VolumeSnapshotClass
    each: [volumeSnapshotClasses.*, controller.volumeSnapshotClasses.*]
    name: <.name>
    object: {metadata: {annotations: <.annotations>}, driver: <.driver>}
