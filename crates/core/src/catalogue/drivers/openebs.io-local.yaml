name: openebs.io/local
version: v4.0.0
source: [github.com/openebs/dynamic-localpv-provisioner]
oldest: v3.2.0
notCsi: true
ignoredKeys:
  - keys: [BasePath, path, hostPath]
    result: the data goes to the provisioner's default directory
    fix: Set BasePath in the annotation cas.openebs.io/config, which is a list of items with a name and a value.
  - keys: [StorageType, FSType, NodeAffinityLabel, NodeAffinityLabels, XFSQuota, EXT4Quota, BlockDeviceTag, BlockDeviceSelectors, cas.openebs.io/config]
    result: it has no effect
    fix: Move it to the annotation cas.openebs.io/config, which is a list of items with a name and a value.
checks:
  - when: [class.volumeBindingMode in Immediate]
    verdict: warn
    problem: node-local directories need a node, and Immediate binding does not choose one
    fix: 'Set volumeBindingMode: WaitForFirstConsumer.'
  - when: ['class.annotations.cas.openebs.io/config matches (?m)^[\s-]*name:\s*\W?StorageType\W?\s+value:\s*\W?device']
    since: v4.0.0
    problem: the StorageType device is refused
    fix: Use the StorageType hostpath, or a class of the LVM or ZFS driver.
placement:
  attaches: false
  within: node
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  unsupported: [snapshot, clone, resize]
  checks:
    - when: [claim.accessModes in ReadWriteOncePod]
      verdict: warn
      problem: the provisioner refuses ReadWriteOncePod
      fix: Use ReadWriteOnce.
    # Earlier releases serve it from a class whose StorageType is device.
    - when: [claim.volumeMode in Block]
      since: v4.0.0
      problem: volumeMode Block cannot be provisioned
      fix: Use volumeMode Filesystem, or a class of the LVM or ZFS driver.
