name: openshift-data-foundation
version: 'ab00543dcffa'
source: [github.com/red-hat-storage/ocs-operator@ab00543dcffa, github.com/noobaa/noobaa-operator@2583ea7a60e6]
charts: []
resources:
  ocs.openshift.io/StorageCluster:
    makes:
      - {kind: StorageClass, each: [spec.managedResources.*, spec.encryption, spec.nfs], name: <.storageClassName>}
      - {kind: StorageClass, name: <spec.managedResources.cephBlockPools.virtualizationStorageClassName>}
      - {kind: StorageClass, name: <$name>-ceph-rbd}
      - {kind: StorageClass, name: <$name>-ceph-rbd-virtualization}
      - {kind: StorageClass, when: [spec.encryption], name: <$name>-ceph-rbd-encrypted}
      - {kind: StorageClass, when: [spec.managedResources.cephNonResilientPools], name: <$name>-ceph-non-resilient-rbd}
      - {kind: StorageClass, when: [spec.nfs], name: <$name>-ceph-nfs}
      - {kind: StorageClass, name: <$name>-cephfs}
      - {kind: StorageClass, name: <$name>-ceph-rgw}
      - {kind: StorageClass, name: <$namespace>.noobaa.io}
    asks:
      - {kind: PersistentVolumeClaim, each: [spec.storageDeviceSets.*.dataPVCTemplate], object: {spec: <.spec>}}
  noobaa.io/NooBaa:
    makes:
      - {kind: StorageClass, name: <$namespace>.noobaa.io}
