name: hcloud-csi
version: 2.22.1
source: [github.com/hetznercloud/csi-driver]
defaults:
  storageClasses: [{name: hcloud-volumes, defaultStorageClass: true}]
since: {storageClasses.*.extraParameters: 2.13.0, storageClasses.*.annotations: 2.17.0}
makes:
  - {kind: CSIDriver, name: csi.hetzner.cloud}
  - kind: StorageClass
    each: [storageClasses.*]
    name: <.name>
    unquoted: [parameters, annotations]
    object:
      metadata: {annotations: {storageclass.kubernetes.io/is-default-class: <.defaultStorageClass>, ...: <.annotations>}}
      provisioner: csi.hetzner.cloud
      parameters: <.extraParameters>
      reclaimPolicy: <.reclaimPolicy>
      volumeBindingMode: WaitForFirstConsumer
      allowVolumeExpansion: true
