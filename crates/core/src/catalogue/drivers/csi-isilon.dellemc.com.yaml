# PowerScale.
name: csi-isilon.dellemc.com
version: v2.16.0
source: [github.com/dell/csi-powerscale]
oldest: v2.3.0
parameters:
  RootClientEnabled: {type: boolean-switch, bad: warn}
  AccessZone: {}
  AdvisoryLimit: {}
  AzNetwork: {}
  AzServiceIP: {}
  ClusterName: {}
  IsiPath: {}
  IsiVolumePathPermissions: {}
  SoftGracePrd: {}
  SoftLimit: {}
  # The driver can be given another prefix, so the checks on these keys only warn.
  replication.storage.dell.com/: {prefix: true}
  replication.storage.dell.com/isReplicationEnabled: {type: boolean-switch, bad: warn}
  replication.storage.dell.com/remoteSystem: {}
  replication.storage.dell.com/rpo:
    oneOf: [Five_Minutes, Fifteen_Minutes, Thirty_Minutes, One_Hour, Six_Hours, Twelve_Hours, One_Day]
    bad: warn
  replication.storage.dell.com/volumeGroupPrefix: {}
checks:
  - when: [replication.storage.dell.com/isReplicationEnabled true]
    unless: [replication.storage.dell.com/remoteSystem present]
    verdict: warn
    problem: replication needs a remote system
    fix: Add replication.storage.dell.com/remoteSystem.
  - when: [replication.storage.dell.com/isReplicationEnabled true]
    unless: [replication.storage.dell.com/volumeGroupPrefix present]
    verdict: warn
    problem: replication needs a prefix for its volume groups
    fix: Add replication.storage.dell.com/volumeGroupPrefix.
  - when: [replication.storage.dell.com/isReplicationEnabled true]
    unless: [replication.storage.dell.com/rpo present]
    verdict: warn
    problem: replication needs a recovery point objective
    fix: 'Add replication.storage.dell.com/rpo, such as Five_Minutes.'
mounts: [nfs]
placement:
  attaches: true
claims:
  block: []
volumes:
  block: []
