name: longhorn
version: 1.12.1
source: [github.com/longhorn/longhorn]
crds: [longhorn.io]
defaults:
  persistence:
    defaultClass: true
    defaultClassReplicaCount: 3
    defaultFsType: ext4
    defaultDataLocality: disabled
    disableRevisionCounter: "true"
    dataEngine: v1
    backupTargetName: default
since:
  persistence.nfsOptions: 1.5.4
  persistence.defaultDiskSelector: 1.7.0
  persistence.disableRevisionCounter: 1.7.0
  persistence.dataEngine: 1.7.2
  persistence.backupTargetName: 1.8.1
  persistence.volumeBindingMode: 1.9.0
  extraObjects: 1.9.0
  persistence.unmapMarkSnapChainRemoved: 1.9.1
  persistence.createStorageClass: 1.12.0
  persistence.annotations: 1.12.0
  persistence.shareManagerNodeSelector: 1.12.0
  persistence.shareManagerTolerations: 1.12.0
makes:
  - {kind: CSIDriver, name: driver.longhorn.io}
  # The chart puts it in a ConfigMap, and the manager creates it from there.
  - kind: StorageClass
    each: [persistence]
    when: [.createStorageClass|true]
    name: longhorn
    object:
      metadata: {annotations: {storageclass.kubernetes.io/is-default-class: <.defaultClass>, ...: <.annotations>}}
      provisioner: driver.longhorn.io
      parameters:
        numberOfReplicas: <.defaultClassReplicaCount>
        staleReplicaTimeout: "30"
        fromBackup: ""
        fsType: <.defaultFsType?>
        mkfsParams: <.defaultMkfsParams?>
        migratable: <.migratable?>
        nfsOptions: <.nfsOptions?>
        backingImage: <.backingImage.enable?.backingImage.name>
        backingImageDataSourceType: <.backingImage.enable?.backingImage.dataSourceType>
        backingImageChecksum: <.backingImage.enable?.backingImage.expectedChecksum>
        recurringJobSelector: <.recurringJobSelector.enable?.recurringJobSelector.jobList>
        dataLocality: <.defaultDataLocality>
        diskSelector: <.defaultDiskSelector.enable?.defaultDiskSelector.selector>
        nodeSelector: <.defaultNodeSelector.enable?.defaultNodeSelector.selector>
        shareManagerNodeSelector: <.shareManagerNodeSelector.enable?.shareManagerNodeSelector.selector>
        shareManagerTolerations: <.shareManagerTolerations.enable?.shareManagerTolerations.tolerations>
        unmapMarkSnapChainRemoved: <.unmapMarkSnapChainRemoved|'ignored'>
        disableRevisionCounter: <.disableRevisionCounter?>
        dataEngine: <.disableRevisionCounter?.dataEngine>
        backupTargetName: <.backupTargetName?>
      reclaimPolicy: <.reclaimPolicy>
      volumeBindingMode: <.volumeBindingMode>
      allowVolumeExpansion: true
  - kind: StorageClass
    each: [extraObjects.*]
    when: [.kind=StorageClass]
    name: <.metadata.name>
    unquoted: [parameters, annotations]
    object: {...: <.>}
  # The manager makes this one with no template.
  - kind: StorageClass
    name: <defaultSettings.defaultLonghornStaticStorageClass|'longhorn-static'>
    object: {provisioner: driver.longhorn.io, allowVolumeExpansion: true}
