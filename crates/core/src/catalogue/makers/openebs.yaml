# Version 4 is a new chart, with other values.
name: openebs
version: 4.2.0
source:
  - github.com/openebs/openebs
  - github.com/openebs/openebs@0c86f5ae34e8
  - github.com/openebs/charts@openebs-3.10.0
  - github.com/openebs/dynamic-localpv-provisioner@v4.0.0
  - github.com/openebs/mayastor-extensions@v2.7.1
crds: [openebs.io, local.openebs.io, zfs.openebs.io, snapshot.storage.k8s.io]
defaults:
  engines: {local: {lvm: {enabled: true}, zfs: {enabled: true}}, replicated: {mayastor: {enabled: true}}}
  localpv-provisioner:
    hostpathClass: {enabled: true, name: openebs-hostpath}
    deviceClass: {enabled: true, name: openebs-device}
  mayastor:
    storageClass: {enabled: true, nameSuffix: single-replica}
    etcd: {localpvScConfig: {enabled: true, name: mayastor-etcd-localpv}}
    loki-stack: {localpvScConfig: {enabled: true, name: mayastor-loki-localpv}}
  loki:
    localpvScConfig: {loki: {name: openebs-loki-localpv}, minio: {name: openebs-minio-localpv}}
  localprovisioner:
    enabled: true
    hostpathClass: {enabled: true, name: openebs-hostpath}
    deviceClass: {enabled: true, name: openebs-device}
since: {engines: 4.0.0}
makes:
  - {kind: CSIDriver, when: [engines.local.lvm.enabled], name: local.csi.openebs.io}
  - {kind: CSIDriver, when: [engines.local.zfs.enabled], name: zfs.csi.openebs.io}
  - {kind: CSIDriver, when: [engines.replicated.mayastor.enabled], name: io.openebs.csi-mayastor}
  - kind: StorageClass
    since: 4.0.0
    each: [localpv-provisioner.hostpathClass]
    when: [.enabled]
    name: <.name>
    object: &local
      metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "<.isDefaultClass?'true'>"}}
      provisioner: openebs.io/local
      reclaimPolicy: <.reclaimPolicy>
      volumeBindingMode: WaitForFirstConsumer
  - kind: StorageClass
    each: [mayastor.storageClass]
    when: [engines.replicated.mayastor.enabled, .enabled]
    name: <$name>-<.nameSuffix>
    object:
      metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "<.default?'true'>"}}
      provisioner: io.openebs.csi-mayastor
      parameters: {protocol: nvmf, repl: "1", ...: <.parameters>}
      allowVolumeExpansion: <.allowVolumeExpansion|true>
  - kind: StorageClass
    each: [mayastor.etcd.localpvScConfig, mayastor.loki-stack.localpvScConfig]
    when: [engines.replicated.mayastor.enabled, .enabled]
    name: <.name>
    object: *local
  - kind: StorageClass
    since: 4.3.0
    each: [loki.localpvScConfig.loki, loki.localpvScConfig.minio]
    when: [loki.enabled|true, loki.localpvScConfig.enabled|true]
    name: <.name>
    object: *local
  - kind: StorageClass
    before: 4.0.0
    each: [localprovisioner.hostpathClass, localprovisioner.deviceClass]
    when: [localprovisioner.enabled, .enabled]
    unless: [mayastor.enabled, localpv-provisioner.enabled]
    name: <.name>
    object: *local
  - kind: StorageClass
    before: 4.0.0
    each: [localpv-provisioner.hostpathClass, localpv-provisioner.deviceClass]
    when: [localpv-provisioner.enabled, .enabled]
    name: <.name>
    object: *local
  # The other engines are subcharts, which can make any name.
  - {kind: StorageClass, before: 4.0.0, each: [mayastor, jiva, cstor, nfs-provisioner], when: [.enabled], name: '${any}'}
  - {kind: CSIDriver, before: 4.0.0, each: [mayastor, jiva, cstor, zfs-localpv, lvm-localpv], when: [.enabled], name: '${any}'}
  # So is an engine that is newer than this entry.
  - {kind: StorageClass, each: [engines.*.*], when: [.enabled], unless: [$key=lvm, $key=zfs, $key=mayastor], name: '${any}'}
  - {kind: CSIDriver, each: [engines.*.*], when: [.enabled], unless: [$key=lvm, $key=zfs, $key=mayastor], name: '${any}'}
