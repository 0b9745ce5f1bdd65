name: openshift-local-storage
version: '0fc5ee5441de'
source: [github.com/openshift/local-storage-operator@0fc5ee5441de]
charts: []
resources:
  local.storage.openshift.io/LocalVolume:
    makes:
      - {kind: StorageClass, each: [spec.storageClassDevices.*], name: <.storageClassName>}
  local.storage.openshift.io/LocalVolumeSet:
    makes:
      - {kind: StorageClass, name: <spec.storageClassName>}
