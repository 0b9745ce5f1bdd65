name: gcsfuse.csi.storage.gke.io
version: v1.24.4
source: [github.com/GoogleCloudPlatform/gcs-fuse-csi-driver]
parameters:
  labels: {}
  anywhereCacheAdmissionPolicy: {}
  anywhereCacheTTL: {}
  anywhereCacheZones: {}
  bucketScanResyncPeriod: {}
  bucketScanTimeout: {}
  fuseEphemeralStorageAllocatableFactor: {}
  fuseFileCacheMediumPriority: {}
  fuseMemoryAllocatableFactor: {}
  gcsfuseMetadataPrefetchOnMount: {}
  skipCSIBucketAccessCheck: {}
  useBucketMetrics: {}
placement:
  attaches: false
  podAnnotations: {gke-gcsfuse/volumes: "true"}
  # Such a volume is mounted by a pod of the driver, and not by a sidecar.
  podAnnotationsUnless: [volume.attributes.sharedMount in true]
claims:
  block: []
  unsupported: [snapshot, clone, attributesClass, resize]
  checks:
    - when: [claim.accessModes set, secret.provisioner unset]
      verdict: warn
      problem: no bucket is created, as the class names no provisioner Secret
      fix: Write a PersistentVolume for an existing bucket, and name it in volumeName.
volumes:
  block: []
  checks:
    # The driver drops everything from the first colon on.
    - when: ['volume.handle matches ^(gs:|[^:]*/)']
      problem: volumeHandle must be the bucket's bare name
      fix: Leave out gs:// and any path. To mount one directory, add the mount option only-dir.
    - when: ['volume.attributes.fileCacheCapacity|volume.attributes.metadataStatCacheCapacity|volume.attributes.metadataTypeCacheCapacity matches [Bb]$']
      problem: a cache's capacity must be a Kubernetes quantity
      fix: Write it without the B, as in 10Gi.
    - when: ['volume.attributes.metadataCacheTTLSeconds|volume.attributes.metadataCacheTtlSeconds matches [^0-9+-]']
      problem: the metadata cache's TTL must be a whole number of seconds
      fix: Write it without a unit, or -1 for no expiry.
    - when: ['volume.attributes.fileCacheForRangeRead|volume.attributes.skipCSIBucketAccessCheck|volume.attributes.disableMetrics|volume.attributes.hostNetworkPodKSA matches (?i)^(y|yes|n|no|on|off|enabled?|disabled?|)$']
      problem: this attribute must be "true" or "false"
      fix: Use one of these values.
