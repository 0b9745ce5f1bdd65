name: csi-driver-nfs
version: 4.13.4
source: [github.com/kubernetes-csi/csi-driver-nfs]
crds: [snapshot.storage.k8s.io]
defaults:
  driver: {name: nfs.csi.k8s.io}
  volumeSnapshotClass: {name: csi-nfs-snapclass}
since: {storageClass: 4.7.0, storageClass.annotations: 4.8.0, volumeSnapshotClass: 4.10.0, storageClasses: 4.12.0}
makes:
  - {kind: CSIDriver, name: <driver.name>}
  - kind: StorageClass
    each: [storageClass]
    when: [.create]
    name: <.name>
    unquoted: [parameters, annotations]
    object:
      metadata: {annotations: <.annotations>}
      provisioner: <driver.name>
      parameters: <.parameters>
      reclaimPolicy: <.reclaimPolicy>
      volumeBindingMode: <.volumeBindingMode>
      allowVolumeExpansion: true
      mountOptions: <.mountOptions>
  - kind: StorageClass
    each: [storageClasses.*]
    name: <.name>
    unquoted: [parameters, annotations]
    object:
      metadata: {annotations: <.annotations>}
      provisioner: <driver.name>
      parameters: <.parameters>
      reclaimPolicy: <.reclaimPolicy>
      volumeBindingMode: <.volumeBindingMode>
      allowVolumeExpansion: <.allowVolumeExpansion|true>
      mountOptions: <.mountOptions>
  - kind: VolumeSnapshotClass
    each: [volumeSnapshotClass]
    when: [.create]
    name: <.name>
    object: {driver: <driver.name>}
