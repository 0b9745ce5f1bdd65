name: ceph-csi-cephfs
version: 3.12.2
source: [github.com/ceph/ceph-csi]
defaults:
  driverName: cephfs.csi.ceph.com
  secret: {name: csi-cephfs-secret}
  storageClass:
    name: csi-cephfs-sc
    clusterID: <cluster-ID>
    fsName: myfs
    provisionerSecret: csi-cephfs-secret
    controllerExpandSecret: csi-cephfs-secret
    nodeStageSecret: csi-cephfs-secret
since:
  extraDeploy: 3.10.0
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
        fsName: <.fsName>
        pool: <.pool?>
        fuseMountOptions: <.fuseMountOptions?>
        kernelMountOptions: <.kernelMountOptions?>
        mounter: <.mounter?>
        volumeNamePrefix: <.volumeNamePrefix?>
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
