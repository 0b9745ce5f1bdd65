name: proxmox-csi-plugin
version: 0.5.9
source: [github.com/sergelogvinov/proxmox-csi-plugin@v0.19.1]
defaults:
  provisionerName: csi.proxmox.sinextra.dev
since: {storageClass.*.annotations: 0.2.0, storageClass.*.volumeBindingMode: 0.5.7}
makes:
  - {kind: CSIDriver, name: <provisionerName>}
  - kind: StorageClass
    each: [storageClass.*]
    name: <.name>
    unquoted: [parameters, annotations]
    object:
      metadata: {annotations: <.annotations>}
      provisioner: <provisionerName>
      parameters:
        storage: <.storage>
        csi.storage.k8s.io/fstype: <.fstype|'ext4'>
        cache: <.cache?>
        ssd: <.ssd?>
        ...: <.extraParameters>
      reclaimPolicy: <.reclaimPolicy>
      volumeBindingMode: <.volumeBindingMode|'WaitForFirstConsumer'>
      allowVolumeExpansion: true
      mountOptions: <.mountOptions>
      allowedTopologies: <.allowedTopologies>
