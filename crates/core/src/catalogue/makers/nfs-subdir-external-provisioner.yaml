name: nfs-subdir-external-provisioner
version: 4.0.18
source: [github.com/kubernetes-sigs/nfs-subdir-external-provisioner]
defaults:
  storageClass: {create: true, name: nfs-client, allowVolumeExpansion: true, archiveOnDelete: true}
since: {storageClass.volumeBindingMode: 4.0.17}
runs: {driver: k8s-sigs.io/nfs-subdir-external-provisioner, name: &name <storageClass.provisionerName|'cluster.local/$fullname'>}
makes:
  - kind: StorageClass
    each: [storageClass]
    when: [.create]
    name: <.name>
    unquoted: [annotations]
    object:
      metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "<.defaultClass?'true'>", ...: <.annotations>}}
      provisioner: *name
      parameters: {archiveOnDelete: <.archiveOnDelete>, pathPattern: "<.pathPattern?>", onDelete: "<.onDelete?>"}
      reclaimPolicy: <.reclaimPolicy>
      volumeBindingMode: <.volumeBindingMode>
      allowVolumeExpansion: <.allowVolumeExpansion>
      mountOptions: <nfs.mountOptions>
