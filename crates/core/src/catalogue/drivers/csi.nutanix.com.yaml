# The driver's source is not public. This is what its chart and its examples show.
name: csi.nutanix.com
version: chart 2.6.10
source: [github.com/nutanix/helm@c98be4b08bc0, github.com/nutanix/csi-plugin@743d2790c9ec]
unconfirmed: true
# Its name before v2.2.0.
alsoNamed: ['^com\.nutanix\.csi$']
parameters:
  storageType: {oneOf: [NutanixVolumes, NutanixFiles]}
  squashType: {oneOf: [none, root-squash, all-squash]}
  numLVMDisks: {type: integer, min: 1, max: 8}
  chapAuth: {}
  dataServiceEndPoint: {}
  description: {}
  dynamicProv: {}
  isLVMVolume: {}
  isSegmentedIscsiNetwork: {}
  nfsPath: {}
  nfsServer: {}
  nfsServerName: {}
  storageContainer: {}
  whitelistIPMode: {}
checks:
  - when: [storageContainer unset, storageType in NutanixVolumes]
    problem: Nutanix Volumes need storageContainer
    fix: Add storageContainer, with the name of the storage container.
  - when: [nfsServerName unset, dynamicProv in ENABLED, storageType in NutanixFiles]
    problem: a new share needs nfsServerName
    fix: Add nfsServerName, with the name of the file server.
  - when: [nfsServer unset, dynamicProv unset, storageType in NutanixFiles]
    problem: an existing share needs nfsServer
    fix: 'Add nfsServer and nfsPath, or dynamicProv: ENABLED and nfsServerName for a new share.'
  - when: [nfsPath unset, nfsServer set, dynamicProv unset, storageType in NutanixFiles]
    problem: an existing share needs nfsPath
    fix: Add nfsPath, with the path of the share.
mounts: [disk, nfs]
