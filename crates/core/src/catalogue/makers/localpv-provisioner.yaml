name: localpv-provisioner
version: 4.0.0
source: [github.com/openebs/dynamic-localpv-provisioner]
defaults:
  hostpathClass: {enabled: true, name: openebs-hostpath}
  deviceClass: {enabled: true, name: openebs-device}
makes:
  - kind: StorageClass
    each: [hostpathClass]
    when: [.enabled]
    name: <.name>
    object: &class
      metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "<.isDefaultClass?'true'>"}}
      provisioner: openebs.io/local
      reclaimPolicy: <.reclaimPolicy>
      volumeBindingMode: WaitForFirstConsumer
  - {kind: StorageClass, before: 4.0.0, each: [deviceClass], when: [.enabled], name: <.name>, object: *class}
