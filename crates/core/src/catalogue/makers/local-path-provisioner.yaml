# With sharedFileSystemPath the provisioner has none of the limits of a node's directory, so only the name of such a class is given.
name: local-path-provisioner
version: 0.0.37
source: [github.com/rancher/local-path-provisioner]
defaults:
  storageClass: {create: true, name: local-path, volumeBindingMode: WaitForFirstConsumer}
since:
  storageClassConfigs: 0.0.28
  storageClass.pathPattern: 0.0.28
  storageClass.allowedTopologies: 0.0.33
  storageClass.annotations: 0.0.34
  storageClass.nodeAffinityKey: 0.0.37
  storageClass.userPattern: 0.0.37
  storageClass.groupPattern: 0.0.37
  storageClass.permPattern: 0.0.37
runs: {driver: rancher.io/local-path, name: &name <storageClass.provisionerName|'cluster.local/$fullname'>}
makes:
  - {kind: StorageClass, when: [storageClass.create, sharedFileSystemPath], unless: [storageClassConfigs], name: <storageClass.name>}
  - kind: StorageClass
    when: [storageClass.create]
    unless: [storageClassConfigs, sharedFileSystemPath]
    name: <storageClass.name>
    unquoted: [annotations]
    object: &class
      metadata:
        annotations: {storageclass.kubernetes.io/is-default-class: <.storageClass.defaultClass>, ...: <.storageClass.annotations>}
      provisioner: *name
      parameters:
        pathPattern: <.storageClass.pathPattern?>
        nodeAffinityKey: <.storageClass.nodeAffinityKey?>
        userPattern: <.storageClass.userPattern?>
        groupPattern: <.storageClass.groupPattern?>
        permPattern: <.storageClass.permPattern?>
      reclaimPolicy: <.storageClass.reclaimPolicy>
      volumeBindingMode: <.storageClass.volumeBindingMode>
      allowVolumeExpansion: true
      allowedTopologies: <.storageClass.allowedTopologies>
  - {kind: StorageClass, each: [storageClassConfigs.*], when: [.storageClass.create, .sharedFileSystemPath], name: <$key>}
  - kind: StorageClass
    each: [storageClassConfigs.*]
    when: [.storageClass.create]
    unless: [.sharedFileSystemPath]
    name: <$key>
    unquoted: [annotations]
    object: *class
