name: openstack-cinder-csi
version: 2.36.0
source: [github.com/kubernetes/cloud-provider-openstack]
defaults:
  storageClass: {enabled: true}
makes:
  - {kind: CSIDriver, name: cinder.csi.openstack.org}
  - kind: StorageClass
    when: [storageClass.enabled]
    name: csi-cinder-sc-delete
    object:
      metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "<storageClass.delete.isDefault?'true'>"}}
      provisioner: cinder.csi.openstack.org
      allowVolumeExpansion: <storageClass.delete.allowVolumeExpansion|true>
  - kind: StorageClass
    when: [storageClass.enabled]
    name: csi-cinder-sc-retain
    object:
      metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "<storageClass.retain.isDefault?'true'>"}}
      provisioner: cinder.csi.openstack.org
      reclaimPolicy: Retain
      allowVolumeExpansion: <storageClass.retain.allowVolumeExpansion|true>
  # A text of whole manifests, which can have any name.
  - {kind: StorageClass, when: [storageClass.custom], name: '${any}'}
