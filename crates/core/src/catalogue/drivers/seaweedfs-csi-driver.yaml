name: seaweedfs-csi-driver
version: v1.4.29
source: [github.com/seaweedfs/seaweedfs-csi-driver]
parameters:
  # Read when a volume is mounted.
  dataLocality: {oneOf: [none, write_preferLocalDc], anyCase: true, allowEmpty: true, bad: warn}
  path: {}
  parentDir: {}
  collection: {}
  replication: {}
  diskType: {}
  disk: {}
  dataCenter: {}
  ttl: {}
  uidMap: {}
  gidMap: {}
  map.uid: {}
  map.gid: {}
  filer: {}
  filer.path: {}
  cacheCapacityMB: {}
  cacheMetaTtlSec: {}
  chunkSizeLimitMB: {}
  concurrentReaders: {}
  concurrentWriters: {}
  readRetryTime: {}
  volumeServerAccess: {}
claims:
  unsupported: [snapshot, clone, attributesClass]
