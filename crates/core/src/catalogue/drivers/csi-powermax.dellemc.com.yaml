name: csi-powermax.dellemc.com
version: v2.15.0
source: [github.com/dell/csi-powermax]
oldest: v2.3.0
# The provisioner's Secret is merged over the parameters.
uncertainWhen: [secret.provisioner set]
parameters:
  ServiceLevel: {oneOf: [Diamond, Platinum, Gold, Silver, Bronze, Optimized, None], allowEmpty: true, grows: true}
  SYMID: {}
  SRP: {}
  ApplicationPrefix: {}
  DynamicDistribution: {}
  HostIOLimitIOSec: {}
  HostIOLimitMBSec: {}
  HostLimitName: {}
  StorageGroup: {}
  ThickVolumes: {}
  allowRoot: {}
  nasServer: {}
  replication.storage.dell.com/: {prefix: true}
checks:
  - when: [SYMID unset, SRP set]
    unless: [secret.provisioner set, class.allowedTopologies set, class.volumeBindingMode in WaitForFirstConsumer]
    verdict: warn
    problem: the class names no array, so provisioning fails unless the driver's Secret gives each zone one
    fix: Add SYMID, with the array's serial number.
  - when: [SRP unset, SYMID set]
    unless: [secret.provisioner set]
    verdict: warn
    problem: the class names no storage resource pool, so provisioning fails unless the driver's Secret gives the array one
    fix: Add SRP, with the pool's name.
mounts: [disk, nfs]
placement:
  attaches: true
claims:
  checks:
    - when: [claim.accessModes in ReadWriteMany, claim.volumeMode in Filesystem]
      unless: [class.fstype in nfs]
      verdict: warn
      problem: a ReadWriteMany filesystem needs NFS, so the PVC would bind and its pods would not start
      fix: 'Use ReadWriteOnce, or a class with csi.storage.k8s.io/fstype: nfs.'
    - when: [claim.source in snapshot clone, claim.volumeMode in Filesystem, class.fstype in nfs]
      verdict: warn
      problem: an NFS volume cannot be cloned or restored from a snapshot
      fix: Create an empty PVC, and copy the data in with a Job.
