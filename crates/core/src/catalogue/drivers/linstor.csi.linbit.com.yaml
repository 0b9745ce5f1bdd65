name: linstor.csi.linbit.com
version: v1.12.0
source: [github.com/piraeusdatastore/linstor-csi]
oldest: v0.19.0
unknownKeys: refused
# A key with another prefix is skipped.
refusesOnly: '^(linstor\.csi\.linbit\.com/|[^/]*$)'
anyCaseKeys: true
parameters:
  DrbdOptions/: {prefix: true}
  property.linstor.csi.linbit.com/: {prefix: true}
  qos.linbit.com/: {prefix: true}
  # Each key may be written with or without the driver's name.
  autoPlace: &count {type: integer, allowEmpty: true}
  placementCount: *count
  disklessOnRemaining: &boolean {type: boolean}
  encryption: *boolean
  usePvcName: *boolean
  layerList: &layers
    pattern: '(?i)^((drbd|storage|luks|nvme|cache|writecache)( |$))+$'
    expects: a list, with single spaces, of drbd, storage, luks, nvme, cache, writecache
  placementPolicy: &policy {oneOf: [AutoPlaceTopology, AutoPlace, FollowTopology, Balanced, Manual], anyCase: true, grows: true}
  nfsRecoveryVolumeSize: &size {type: quantity}
  allowRemoteVolumeAccess: &access
    pattern: '^(1|t|T|TRUE|true|True|0|f|F|FALSE|false|False|null)$|^\s*([-\[#]|$)'
    expects: '"true", "false" or a YAML list of rules'
    bad: warn
  clientList: {}
  disklessStoragePool: {}
  doNotPlaceWithRegex: {}
  fsOpts: {}
  mountOpts: {}
  nfsConfigTemplate: {}
  nfsServiceName: {}
  nfsSquash: {}
  nodeList: {}
  overProvision: &factor {pattern: '^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$', expects: a number, bad: warn}
  postMountXfsOpts: {}
  replicasOnDifferent: {}
  replicasOnSame: {}
  resourceGroup: {}
  sizeKiB: {}
  storagePool: {}
  xReplicasOnDifferent: {}
  linstor.csi.linbit.com/autoPlace: *count
  linstor.csi.linbit.com/placementCount: *count
  linstor.csi.linbit.com/disklessOnRemaining: *boolean
  linstor.csi.linbit.com/encryption: *boolean
  linstor.csi.linbit.com/usePvcName: *boolean
  linstor.csi.linbit.com/layerList: *layers
  linstor.csi.linbit.com/placementPolicy: *policy
  linstor.csi.linbit.com/nfsRecoveryVolumeSize: *size
  linstor.csi.linbit.com/allowRemoteVolumeAccess: *access
  linstor.csi.linbit.com/clientList: {}
  linstor.csi.linbit.com/disklessStoragePool: {}
  linstor.csi.linbit.com/doNotPlaceWithRegex: {}
  linstor.csi.linbit.com/fsOpts: {}
  linstor.csi.linbit.com/mountOpts: {}
  linstor.csi.linbit.com/nfsConfigTemplate: {}
  linstor.csi.linbit.com/nfsServiceName: {}
  linstor.csi.linbit.com/nfsSquash: {}
  linstor.csi.linbit.com/nodeList: {}
  linstor.csi.linbit.com/overProvision: *factor
  linstor.csi.linbit.com/postMountXfsOpts: {}
  linstor.csi.linbit.com/replicasOnDifferent: {}
  linstor.csi.linbit.com/replicasOnSame: {}
  linstor.csi.linbit.com/resourceGroup: {}
  linstor.csi.linbit.com/sizeKiB: {}
  linstor.csi.linbit.com/storagePool: {}
  linstor.csi.linbit.com/xReplicasOnDifferent: {}
mounts: [disk, nfs]
placement:
  attaches: true
claims:
  checks:
    - when: [claim.accessModes in ReadWriteMany, layerList|linstor.csi.linbit.com/layerList set]
      unless: ['layerList|linstor.csi.linbit.com/layerList matches (?i)^drbd']
      verdict: warn
      problem: ReadWriteMany needs a layerList that begins with drbd
      fix: Use ReadWriteOnce, or a class with DRBD.
