name: democratic-csi
version: 0.15.1
source: [github.com/democratic-csi/charts]
makes:
  - {kind: CSIDriver, name: <csiDriver.name>}
  - kind: StorageClass
    each: [storageClasses.*]
    name: <.name>
    unquoted: [annotations]
    object:
      metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "<.defaultClass?'true'>", ...: <.annotations>}}
      provisioner: <csiDriver.name>
      parameters: {...: <.parameters>}
      reclaimPolicy: <.reclaimPolicy>
      volumeBindingMode: <.volumeBindingMode>
      allowVolumeExpansion: <.allowVolumeExpansion>
      allowedTopologies: <.allowedTopologies>
      mountOptions: <.mountOptions>
  - kind: VolumeSnapshotClass
    each: [volumeSnapshotClasses.*]
    name: <.name>
    object: {metadata: {annotations: <.annotations>}, driver: <csiDriver.name>}
