name: rook-ceph-cluster
version: v1.20.6
source: [github.com/rook/rook]
defaults:
  operatorNamespace: rook-ceph
  cephBlockPools:
    - name: ceph-blockpool
      storageClass:
        enabled: true
        name: ceph-block
        isDefault: true
        parameters:
          imageFormat: "2"
          imageFeatures: layering
          csi.storage.k8s.io/fstype: ext4
          csi.storage.k8s.io/provisioner-secret-name: rook-csi-rbd-provisioner
          csi.storage.k8s.io/provisioner-secret-namespace: "{{ .Release.Namespace }}"
          csi.storage.k8s.io/controller-expand-secret-name: rook-csi-rbd-provisioner
          csi.storage.k8s.io/controller-expand-secret-namespace: "{{ .Release.Namespace }}"
          csi.storage.k8s.io/node-stage-secret-name: rook-csi-rbd-node
          csi.storage.k8s.io/node-stage-secret-namespace: "{{ .Release.Namespace }}"
  cephFileSystems:
    - name: ceph-filesystem
      storageClass:
        enabled: true
        name: ceph-filesystem
        parameters:
          csi.storage.k8s.io/fstype: ext4
          csi.storage.k8s.io/provisioner-secret-name: rook-csi-cephfs-provisioner
          csi.storage.k8s.io/provisioner-secret-namespace: "{{ .Release.Namespace }}"
          csi.storage.k8s.io/controller-expand-secret-name: rook-csi-cephfs-provisioner
          csi.storage.k8s.io/controller-expand-secret-namespace: "{{ .Release.Namespace }}"
          csi.storage.k8s.io/node-stage-secret-name: rook-csi-cephfs-node
          csi.storage.k8s.io/node-stage-secret-namespace: "{{ .Release.Namespace }}"
  cephObjectStores:
    - {name: ceph-objectstore, storageClass: {enabled: true, name: ceph-bucket, parameters: {region: us-east-1}}}
  cephBlockPoolsVolumeSnapshotClass: {name: ceph-block}
  cephFileSystemVolumeSnapshotClass: {name: ceph-filesystem, isDefault: true}
since:
  csiDriverNamePrefix: 1.13.4
  cephECBlockPools: 1.14.0
  cephBlockPools.*.storageClass.annotations: 1.14.6
  cephFileSystems.*.storageClass.annotations: 1.14.6
makes:
  # In these two, the chart turns allowVolumeExpansion: false into true.
  - kind: StorageClass
    each: [cephBlockPools.*]
    when: [.storageClass.enabled]
    name: <.storageClass.name>
    unquoted: [parameters, annotations]
    object:
      metadata:
        annotations: {storageclass.kubernetes.io/is-default-class: "<.storageClass.isDefault?'true'>", ...: <.storageClass.annotations>}
      provisioner: <csiDriverNamePrefix|operatorNamespace>.rbd.csi.ceph.com
      parameters: {clusterID: <$namespace>, pool: <.name>, ...: <.storageClass.parameters>}
      reclaimPolicy: <.storageClass.reclaimPolicy>
      allowVolumeExpansion: true
      volumeBindingMode: <.storageClass.volumeBindingMode>
      mountOptions: <.storageClass.mountOptions>
      allowedTopologies: <.storageClass.allowedTopologies>
  - kind: StorageClass
    each: [cephFileSystems.*]
    when: [.storageClass.enabled]
    name: <.storageClass.name>
    unquoted: [parameters, annotations]
    object:
      metadata:
        annotations: {storageclass.kubernetes.io/is-default-class: "<.storageClass.isDefault?'true'>", ...: <.storageClass.annotations>}
      provisioner: <csiDriverNamePrefix|operatorNamespace>.cephfs.csi.ceph.com
      parameters:
        clusterID: <$namespace>
        fsName: <.name>
        pool: <.name>-<.storageClass.pool|'data0'>
        ...: <.storageClass.parameters>
      reclaimPolicy: <.storageClass.reclaimPolicy>
      allowVolumeExpansion: true
      volumeBindingMode: <.storageClass.volumeBindingMode>
      mountOptions: <.storageClass.mountOptions>
  - kind: StorageClass
    each: [cephECBlockPools.*]
    when: [.storageClass.enabled]
    name: <.storageClass.name>
    unquoted: [annotations]
    object:
      metadata:
        annotations: {storageclass.kubernetes.io/is-default-class: "<.storageClass.isDefault?'true'>", ...: <.storageClass.annotations>}
      provisioner: <csiDriverNamePrefix|operatorNamespace>.rbd.csi.ceph.com
      parameters:
        clusterID: <.parameters.clusterID>
        pool: <.name>-metadata
        dataPool: <.name>
        imageFormat: <.parameters.imageFormat>
        imageFeatures: <.parameters.imageFeatures>
        csi.storage.k8s.io/fstype: ext4
        csi.storage.k8s.io/provisioner-secret-name: rook-csi-rbd-provisioner
        csi.storage.k8s.io/provisioner-secret-namespace: <$namespace>
        csi.storage.k8s.io/controller-expand-secret-name: rook-csi-rbd-provisioner
        csi.storage.k8s.io/controller-expand-secret-namespace: <$namespace>
        csi.storage.k8s.io/node-stage-secret-name: rook-csi-rbd-node
        csi.storage.k8s.io/node-stage-secret-namespace: <$namespace>
      reclaimPolicy: <.storageClass.reclaimPolicy>
      allowVolumeExpansion: <.storageClass.allowVolumeExpansion>
  - {kind: StorageClass, before: 1.14.0, name: <cephECStorageClass.name>}
  - kind: StorageClass
    each: [cephObjectStores.*]
    when: [.storageClass.enabled]
    name: <.storageClass.name>
    unquoted: [parameters]
    object:
      provisioner: <$namespace>.ceph.rook.io/bucket
      parameters: {objectStoreName: <.name>, objectStoreNamespace: <$namespace>, ...: <.storageClass.parameters>}
      reclaimPolicy: <.storageClass.reclaimPolicy>
      volumeBindingMode: <.storageClass.volumeBindingMode>
  - kind: VolumeSnapshotClass
    each: [cephBlockPoolsVolumeSnapshotClass]
    when: [.enabled]
    name: <.name>
    object:
      metadata: {annotations: {snapshot.storage.kubernetes.io/is-default-class: "<.isDefault?'true'>", ...: <.annotations>}}
      driver: <csiDriverNamePrefix|operatorNamespace>.rbd.csi.ceph.com
  - kind: VolumeSnapshotClass
    each: [cephFileSystemVolumeSnapshotClass]
    when: [.enabled]
    name: <.name>
    object:
      metadata: {annotations: {snapshot.storage.kubernetes.io/is-default-class: "<.isDefault?'true'>", ...: <.annotations>}}
      driver: <csiDriverNamePrefix|operatorNamespace>.cephfs.csi.ceph.com
  # The operator makes these for the cluster.
  - {kind: CSIDriver, before: 1.20.0, unlessChart: rook-ceph, name: <csiDriverNamePrefix|operatorNamespace>.rbd.csi.ceph.com}
  - {kind: CSIDriver, before: 1.20.0, unlessChart: rook-ceph, name: <csiDriverNamePrefix|operatorNamespace>.cephfs.csi.ceph.com}
  - {kind: Secret, name: rook-csi-rbd-provisioner}
  - {kind: Secret, name: rook-csi-rbd-node}
  - {kind: Secret, name: rook-csi-cephfs-provisioner}
  - {kind: Secret, name: rook-csi-cephfs-node}
