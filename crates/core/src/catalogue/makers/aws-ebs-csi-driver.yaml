name: aws-ebs-csi-driver
version: 2.64.0
source: [github.com/kubernetes-sigs/aws-ebs-csi-driver]
since: {volumeSnapshotClasses: 2.18.0, defaultStorageClass: 2.31.0, nodeComponentOnly: 2.34.0}
makes:
  - {kind: CSIDriver, unless: [nodeComponentOnly], name: ebs.csi.aws.com}
  - kind: StorageClass
    each: [storageClasses.*]
    name: <.name>
    unquoted: [parameters, annotations]
    object:
      metadata: {annotations: <.annotations>}
      provisioner: ebs.csi.aws.com
      parameters: <.parameters>
      volumeBindingMode: WaitForFirstConsumer
      ...: <.>
  - kind: StorageClass
    when: [defaultStorageClass.enabled]
    unless: [nodeComponentOnly]
    name: ebs-csi-default-sc
    object:
      metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "<defaultStorageClass.enabled?'true'>"}}
      provisioner: ebs.csi.aws.com
      volumeBindingMode: WaitForFirstConsumer
      allowVolumeExpansion: true
  - kind: VolumeSnapshotClass
    each: [volumeSnapshotClasses.*]
    name: <.name>
    object: {metadata: {annotations: <.annotations>}, driver: ebs.csi.aws.com}
