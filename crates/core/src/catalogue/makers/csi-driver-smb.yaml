name: csi-driver-smb
version: 1.20.3
source: [github.com/kubernetes-csi/csi-driver-smb]
defaults:
  driver: {name: smb.csi.k8s.io}
since: {storageClasses: 1.19.0}
makes:
  - {kind: CSIDriver, name: <driver.name>}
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
