name: nasplugin.csi.alibabacloud.com
version: v1.37.1
source: [github.com/kubernetes-sigs/alibaba-cloud-csi-driver]
oldest: v1.1.6
mounts: [nfs]
parameters:
  volumeAs: {oneOf: [subpath, sharepath, filesystem, accesspoint], allowEmpty: true, grows: true}
  # The node plugin reads a volume's attributes in any letter case.
  server: {anyCaseKey: true}
  accesspoint: {anyCaseKey: true}
  containerNetworkFileSystem: {anyCaseKey: true}
  path: {anyCaseKey: true}
  accessGroupName: {}
  accesspointEnableRam: {type: boolean, allowEmpty: true, bad: warn}
  accesspointOwnerGroupId: &id {type: integer, allowEmpty: true, bad: warn}
  accesspointOwnerUserId: *id
  accesspointPosixGroupId: *id
  accesspointPosixUserId: *id
  accesspointPermission: {}
  accesspointPosixSecondaryGroupIds: {}
  allowVolumeExpansion: {}
  archiveOnDelete: {}
  deleteVolume: {}
  description: {}
  encryptType: {}
  fileSystemId: {}
  fileSystemType: {}
  mode: {}
  modeType: {}
  mountProtocol: {}
  mountType: {}
  networkType: {}
  options: {}
  protocolType: {}
  regionId: {}
  snapshotID: {}
  storageType: {}
  sysConfig: {}
  vers: {}
  volumeCapacity: {}
  vpcId: {}
  vSwitchId: {}
  zoneId: {}
  zoneid: {}
checks:
  - when: [volumeAs in subpath sharepath]
    unless: [server|containerNetworkFileSystem set]
    problem: subpath and sharepath volumes need server or containerNetworkFileSystem
    fix: Add server, with the address of the NAS mount target.
  # A class that says nothing of its volumes may be meant for static PVs.
  - when: [volumeAs unset, archiveOnDelete|path|mode|modeType|options|vers|mountType|mountProtocol|volumeCapacity|allowVolumeExpansion|fileSystemId|fileSystemType|storageType|vpcId|vSwitchId|zoneId present]
    unless: [server|containerNetworkFileSystem set]
    verdict: warn
    problem: volumeAs is subpath by default, which needs server or containerNetworkFileSystem
    fix: 'Add server, with the address of the NAS mount target, or volumeAs: filesystem for a new file system.'
  - when: [volumeAs in accesspoint]
    unless: [containerNetworkFileSystem set]
    problem: accesspoint volumes need containerNetworkFileSystem
    fix: Add containerNetworkFileSystem, with the name of that object.
  - when: [volumeAs in filesystem]
    unless: [vpcId present]
    problem: a new file system needs vpcId
    fix: Add vpcId, with the ID of the cluster's VPC.
  - when: [volumeAs in filesystem]
    unless: [vSwitchId present]
    problem: a new file system needs vSwitchId
    fix: Add vSwitchId, with the ID of a vSwitch in the cluster's VPC.
  - when: [fileSystemType present, volumeAs in filesystem]
    unless: [fileSystemType in standard extreme]
    problem: fileSystemType must be standard or extreme
    fix: Use one of these values.
  - when: [protocolType present, volumeAs in filesystem]
    unless: [protocolType in NFS]
    verdict: warn
    problem: protocolType must be NFS
    fix: Remove protocolType.
  - when: [networkType present, volumeAs in filesystem]
    unless: [networkType in vpc]
    verdict: warn
    problem: networkType must be vpc
    fix: Remove networkType.
  - when: [encryptType present, volumeAs in filesystem, fileSystemType in extreme]
    unless: [encryptType in 0 1]
    verdict: warn
    problem: encryptType must be 0 or 1
    fix: Use one of these values.
  - when: [storageType present, volumeAs in filesystem]
    unless: [storageType in Performance Capacity, fileSystemType in extreme]
    problem: a standard file system has the storageType Performance or Capacity
    fix: Use one of these values.
  - when: [storageType present, volumeAs in filesystem, fileSystemType in extreme]
    unless: [storageType in standard advance]
    problem: an extreme file system has the storageType standard or advance
    fix: Use one of these values.
  - when: ['path matches [^/]', 'server matches ^[^:]+$']
    unless: [containerNetworkFileSystem set, volumeAs in filesystem accesspoint]
    since: v1.4.0
    problem: path is ignored when server is set, so the data goes to the root of the file system
    fix: Write the path in server, as in ADDRESS:/PATH.
claims:
  unsupported: [snapshot, clone, attributesClass]
  checks:
    - when: [claim.volumeMode in Block]
      verdict: warn
      problem: the node plugin mounts only filesystems, so a pod cannot use a Block volume
      fix: Use volumeMode Filesystem, or a class of another driver.
    - when: [claim.size < 100Gi, volumeAs in filesystem, fileSystemType in extreme]
      unless: [claim.size > 99Gi]
      problem: the smallest extreme file system is 100Gi
      fix: Request at least 100Gi.
volumes:
  block: []
  checks:
    - when: [volume.attributes.server unset]
      unless: [volume.attributes.containerNetworkFileSystem|volume.attributes.accesspoint set]
      problem: the PV needs the attribute server or containerNetworkFileSystem
      fix: Add server, with the address of the NAS mount target.
    - when: ['volume.attributes.server matches ^[^\[]*:']
      problem: server is the address alone, with no path
      fix: Move the path to the attribute path.
    - when: ['volume.attributes.path matches ^[^/]']
      problem: path must be absolute
      fix: Start it with a slash.
    - when: [volume.attributes.mode set]
      unless: ['volume.attributes.path matches [^/]']
      problem: mode cannot be set on the root directory
      fix: Remove mode, or add path with a subdirectory.
placement:
  attaches: false
