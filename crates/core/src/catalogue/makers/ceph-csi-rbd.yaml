name: ceph-csi-rbd
version: 3.12.2
source: [github.com/ceph/ceph-csi]
defaults:
  driverName: rbd.csi.ceph.com
  secret: {name: csi-rbd-secret}
  storageClass:
    name: csi-rbd-sc
    clusterID: <cluster-ID>
    pool: replicapool
    imageFeatures: layering
    fstype: ext4
    provisionerSecret: csi-rbd-secret
    controllerExpandSecret: csi-rbd-secret
    nodeStageSecret: csi-rbd-secret
since:
  extraDeploy: 3.10.0
  storageClass.mkfsOptions: 3.10.0
  storageClass.stripeUnit: 3.10.0
  storageClass.stripeCount: 3.10.0
  storageClass.objectSize: 3.10.0
makes:
  - {kind: CSIDriver, name: <driverName>}
  - {kind: Secret, when: [secret.create], name: <secret.name>}
  - kind: StorageClass
    each: [storageClass]
    when: [.create]
    name: <.name>
    unquoted: [annotations]
    object:
      metadata: {annotations: <.annotations>}
      provisioner: <driverName>
      parameters:
        clusterID: <.clusterID>
        imageFeatures: <.imageFeatures>
        csi.storage.k8s.io/fstype: <.fstype>
        pool: <.pool?>
        dataPool: <.dataPool?>
        topologyConstrainedPools: <.topologyConstrainedPools?>
        tryOtherMounters: <.tryOtherMounters?>
        mkfsOptions: <.mkfsOptions?>
        mounter: <.mounter?>
        cephLogDir: <.cephLogDir?>
        cephLogStrategy: <.cephLogStrategy?>
        volumeNamePrefix: <.volumeNamePrefix?>
        encrypted: <.encrypted?>
        encryptionKMSID: <.encryptionKMSID?>
        mapOptions: <.mapOptions?>
        unmapOptions: <.unmapOptions?>
        stripeUnit: <.stripeUnit?>
        stripeCount: <.stripeCount?>
        objectSize: <.objectSize?>
        csi.storage.k8s.io/provisioner-secret-name: <.provisionerSecret>
        csi.storage.k8s.io/provisioner-secret-namespace: <.provisionerSecretNamespace|$namespace>
        csi.storage.k8s.io/controller-expand-secret-name: <.controllerExpandSecret>
        csi.storage.k8s.io/controller-expand-secret-namespace: <.controllerExpandSecretNamespace|$namespace>
        csi.storage.k8s.io/node-stage-secret-name: <.nodeStageSecret>
        csi.storage.k8s.io/node-stage-secret-namespace: <.nodeStageSecretNamespace|$namespace>
      reclaimPolicy: <.reclaimPolicy>
      allowVolumeExpansion: <.allowVolumeExpansion|true>
      mountOptions: <.mountOptions>
  - kind: StorageClass
    each: [extraDeploy.*]
    when: [.kind=StorageClass]
    name: <.metadata.name>
    unquoted: [parameters, annotations]
    object: {...: <.>}
