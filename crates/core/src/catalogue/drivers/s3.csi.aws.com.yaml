name: s3.csi.aws.com
version: v2.7.0
source: [github.com/awslabs/mountpoint-s3-csi-driver, github.com/awsdocs/amazon-eks-user-guide@4d52b4d05e34]
oldest: v1.0.0
placement:
  attaches: false
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^fargate$'
      problem: the Mountpoint driver does not run on Fargate
      fix: Run the pod on EC2 nodes.
claims:
  unsupported: [resize]
  checks:
    - when: [claim.accessModes set]
      verdict: warn
      problem: nothing is provisioned, as the driver only mounts existing buckets
      fix: Write a PersistentVolume for the bucket, and name it in volumeName.
volumes:
  filesystem: [ReadOnlyMany, ReadWriteMany]
  block: []
  checks:
    - when: [volume.attributes.bucketName unset]
      problem: the attribute bucketName is missing, and volumeHandle is not used in its place
      fix: Add bucketName to volumeAttributes.
    - when: [volume.attributes.authenticationSource set]
      unless: [volume.attributes.authenticationSource in driver pod]
      problem: authenticationSource must be driver or pod
      fix: Use one of these values.
    - when: [volume.attributes.cache set]
      unless: [volume.attributes.cache in emptyDir ephemeral]
      since: v2.0.0
      problem: cache must be emptyDir or ephemeral
      fix: Use one of these values.
    - when: [volume.attributes.cache in ephemeral, volume.attributes.cacheEphemeralStorageClassName unset]
      since: v2.0.0
      problem: an ephemeral cache needs cacheEphemeralStorageClassName
      fix: Add it to volumeAttributes.
    - when: [volume.attributes.cache in ephemeral, volume.attributes.cacheEphemeralStorageResourceRequest unset]
      since: v2.0.0
      problem: an ephemeral cache needs cacheEphemeralStorageResourceRequest
      fix: Add it to volumeAttributes.
    - when: [volume.attributes.cache set, 'volume.mountOptions matches ^(--)?cache[ =]']
      since: v2.0.0
      problem: a cache cannot be set in both volumeAttributes and mountOptions
      fix: Remove cache from mountOptions.
    - when: [volume.attributes.cacheEmptyDirMedium set, volume.attributes.cache in emptyDir]
      unless: [volume.attributes.cacheEmptyDirMedium in Memory]
      since: v2.0.0
      problem: cacheEmptyDirMedium must be Memory or empty
      fix: Use Memory, or remove it for a cache on disk.
    - when: ['volume.attributes.cacheEmptyDirSizeLimit|volume.attributes.cacheEphemeralStorageResourceRequest|volume.attributes.mountpointContainerResourcesRequestsMemory|volume.attributes.mountpointContainerResourcesLimitsMemory matches [Bb]$']
      since: v2.0.0
      problem: this size must be a Kubernetes quantity
      fix: Write it without the B, as in 2Gi.
    - when: ['volume.mountOptions matches ^-o( |$)']
      problem: the mount option -o is refused
      fix: Write each option as an item of its own, without -o.
