name: io.openebs.csi-mayastor
version: v2.7.1
source: [github.com/openebs/mayastor-control-plane]
oldest: v1.0.1
parameters:
  repl: {type: integer, min: 1, max: 255}
  protocol: {oneOf: [nvmf], bad: warn}
  fsType: {oneOf: [ext4, xfs, btrfs], grows: true, allowEmpty: true}
  thin: {type: switch, bad: warn}
  ioTimeout: {type: integer, min: 0}
  maxSnapshots: {type: integer, min: 0}
  nvmeCtrlLossTmo: {type: integer, min: 0}
  nvmeKeepAliveTmo: {type: integer, min: 0}
  stsAffinityGroup: {oneOf: ['true', 'false']}
  cloneFsIdAsVolumeId: {oneOf: ['true', 'false']}
  nvmeIoTimeout: {}
  nvmeNrIoQueues: {}
  fsId: {}
  local: {}
  nodeAffinityTopologyLabel: {}
  nodeHasTopologyKey: {}
  nodeSpreadTopologyKey: {}
  poolAffinityTopologyKey: {}
  poolAffinityTopologyLabel: {}
  poolHasTopologyKey: {}
  # Later releases read these.
  encrypted: {oneOf: ['true', 'false'], bad: warn}
  rwxBlock: {oneOf: ['true', 'false'], bad: warn}
  formatOptions: {}
  overrideGlobalFormatOpts: {}
  poolClusterSize: {}
  snapshotRestorePolicy: {}
checks:
  - when: [poolAffinityTopologyLabel|poolHasTopologyKey present, nodeAffinityTopologyLabel|nodeHasTopologyKey|nodeSpreadTopologyKey present]
    verdict: warn
    problem: a class cannot have a topology parameter for pools and one for nodes
    fix: Keep only one of them.
  - when: ['nvmeIoTimeout matches ^[1-9]\d*$']
    verdict: warn
    problem: nvmeIoTimeout needs a unit
    fix: Add a unit, as in 110s.
placement:
  attaches: true
claims:
  filesystem: [ReadWriteOnce]
  checks:
    - when: [claim.accessModes in ReadWriteMany ReadOnlyMany, claim.volumeMode in Block]
      unless: [rwxBlock true]
      verdict: warn
      problem: a Block volume serves one node, unless the class sets the experimental rwxBlock
      fix: Use ReadWriteOnce.
    - when: [claim.source in clone]
      verdict: warn
      problem: the driver cannot clone PVCs
      fix: Take a VolumeSnapshot of the source, and restore that.
