# Portworx's source is not public, but that of its parser is. It keeps an unknown key as a label of the volume.
name: pxd.portworx.com
version: openstorage v10.0.96
source: [github.com/libopenstorage/openstorage@v10.0.96, kubernetes.io/docs/concepts/storage/storage-classes]
unconfirmed: true
parameters:
  repl: {type: integer, min: 1, max: 3}
  io_priority: &priority {oneOf: [high, medium, low, '3', '2', '1'], anyCase: true, allowEmpty: true}
  priority_io: *priority
  fs: {oneOf: [none, btrfs, ext4, fuse, nfs, vfs, xfs, xfsv2, zfs], anyCase: true}
  export: {oneOf: [pxd, nfs, iscsi, custom]}
  sharedv4_svc_type: {oneOf: [ClusterIP, NodePort, LoadBalancer, clusterIP, nodePort, loadBalancer], allowEmpty: true}
  sharedv4_failover_strategy: {oneOf: [aggressive, normal], allowEmpty: true}
  queue_depth: {type: integer}
  io_throttle_rd_bw: &count {type: integer, min: 0}
  io_throttle_rd_iops: *count
  io_throttle_wr_bw: *count
  io_throttle_wr_iops: *count
  async_io: &boolean {type: boolean}
  auto_fstrim: *boolean
  cascaded: *boolean
  compressed: *boolean
  cow_ondemand: *boolean
  direct_io: *boolean
  early_ack: *boolean
  fastpath: *boolean
  fg: *boolean
  force_unsupported_fs_type: *boolean
  journal: *boolean
  nodiscard: *boolean
  proxy_write: *boolean
  readahead: *boolean
  secure: *boolean
  shared: *boolean
  sharedv4: *boolean
  sharedv4_external_access: *boolean
  sticky: *boolean
  dedupe: {type: boolean-switch}
  ephemeral: {type: boolean-switch}
  # Portworx may know more values for these two than its public parser does.
  backend: {}
  io_profile: {}
  aggregation_level: {}
  block_size: {}
  group: {}
  labels: {}
  mount_options: {}
  nodes: {}
  proxy_endpoint: {}
  proxy_nfs_exportpath: {}
  proxy_nfs_subpath: {}
  pure_export_rules: {}
  pure_vol_name: {}
  rack: {}
  racks: {}
  regions: {}
  secret_key: {}
  sharedv4_mount_options: {}
  sharedv4_svc_name: {}
  snap_interval: {}
  snap_schedule: {}
  storagepolicy: {}
  zones: {}
claims:
  checks:
    - when: [claim.accessModes in ReadWriteMany ReadOnlyMany, claim.volumeMode in Filesystem, backend in pure_block]
      problem: a FlashArray block volume cannot be shared as a filesystem
      fix: Use ReadWriteOnce, or a class of another backend.
    - when: [claim.volumeMode in Block, backend in pure_file]
      problem: a FlashBlade cannot create Block volumes
      fix: Use volumeMode Filesystem, or a class of another backend.
