name: csi.proxmox.sinextra.dev
version: v0.19.1
source: [github.com/sergelogvinov/proxmox-csi-plugin]
oldest: v0.1.0
parameters:
  storage: {required: true, type: non-empty}
  diskIOPS: {type: integer, allowEmpty: true}
  diskMBps: {type: integer, allowEmpty: true}
  blockSize: {type: integer, allowEmpty: true}
  inodeSize: {type: integer, allowEmpty: true}
  ssd: {type: boolean-switch, bad: warn}
  backup: {type: boolean-switch, bad: warn}
  replicate: {type: boolean-switch, bad: warn}
  replicateSchedule: {}
  replicateZones: {}
  storageFormat: {}
  aio: {}
  cache: {}
  iothread: {}
mounts: [disk]
# Whether a disk is tied to one Proxmox node depends on the storage, which the class only names.
defaultFilesystem: ext4
placement:
  attaches: true
claims:
  checks:
    - when: [claim.accessModes in ReadWriteMany ReadOnlyMany]
      unless: [claim.accessModes in ReadWriteOnce]
      verdict: warn
      problem: the node plugin mounts only single-node volumes, so the PVC would bind and its pods would not start
      fix: Use ReadWriteOnce, or a class of a shared-filesystem driver.
volumes:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  checks:
    - when: [volume.handle set]
      unless: ['volume.handle matches /.*/.*/']
      problem: volumeHandle must have four parts
      fix: Write it as region/zone/storage/disk.
