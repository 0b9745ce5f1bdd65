name: aws-efs-csi-driver
version: 4.4.1
source: [github.com/kubernetes-sigs/aws-efs-csi-driver]
makes:
  - {kind: CSIDriver, name: efs.csi.aws.com}
  - kind: StorageClass
    each: [storageClasses.*]
    name: <.name>
    unquoted: [parameters, annotations]
    object:
      metadata: {annotations: <.annotations>}
      provisioner: efs.csi.aws.com
      parameters: <.parameters>
      reclaimPolicy: <.reclaimPolicy>
      volumeBindingMode: <.volumeBindingMode>
      mountOptions: <.mountOptions>
