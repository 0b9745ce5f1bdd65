name: vpc.file.csi.ibm.io
version: v2.0.31
source: [github.com/IBM/ibm-vpc-file-csi-driver]
oldest: v1.2.0-beta
unknownKeys: refused
mounts: [nfs]
parameters:
  profile: {required: true, oneOf: [dp2, rfs], grows: true}
  encrypted: {oneOf: ['true', 'false']}
  resourceGroup: {pattern: '^.{0,32}$', expects: the ID of a resource group in at most 32 characters}
  throughput: {type: integer, allowEmpty: true}
  isENIEnabled: {oneOf: ['true', 'false'], anyCase: true}
  isEITEnabled: {oneOf: ['true', 'false'], anyCase: true}
  uid: {type: integer, min: 0}
  gid: {type: integer, min: 0}
  billingType: {}
  classVersion: {}
  encryptionKey: {}
  generation: {}
  iops: {}
  primaryIPAddress: {}
  primaryIPID: {}
  region: {}
  securityGroupIDs: {}
  sizeIOPSRange: {}
  sizeRange: {}
  subnetID: {}
  tags: {}
  vmState: {}
  zone: {}
# A provisioner Secret overrides most parameters.
checks:
  - when: [primaryIPID set, primaryIPAddress set]
    problem: primaryIPID and primaryIPAddress cannot both be set
    fix: Keep only one of them.
  - when: [primaryIPAddress set]
    unless: [subnetID set, isENIEnabled false, secret.provisioner set]
    problem: primaryIPAddress needs subnetID
    fix: Add subnetID.
  - when: [isEITEnabled true, isENIEnabled false]
    unless: [secret.provisioner set]
    problem: encryption in transit needs isENIEnabled
    fix: 'Set isENIEnabled: "true".'
  - when: [throughput > 0, profile in dp2]
    unless: [secret.provisioner set]
    problem: the profile dp2 has no throughput setting
    fix: Remove throughput.
  - when: [iops|zone set, profile in rfs]
    unless: [secret.provisioner set]
    problem: the profile rfs takes neither iops nor zone
    fix: Remove it.
claims:
  filesystem: [ReadWriteOnce, ReadWriteMany]
  unsupported: [clone, attributesClass]
  checks:
    - when: [claim.volumeMode in Block]
      verdict: warn
      problem: the node plugin mounts only filesystems, so a pod cannot use a Block volume
      fix: Use volumeMode Filesystem, or a class of another driver.
volumes:
  filesystem: [ReadWriteOnce, ReadWriteMany]
  block: []
  checks:
    - when: [volume.attributes.nfsServerPath unset]
      problem: the PV needs the attribute nfsServerPath
      fix: Add nfsServerPath, with the mount path of the share's mount target.
placement:
  attaches: false
