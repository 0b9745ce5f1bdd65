name: kubernetes.io/vsphere-volume
version: Kubernetes 1.23
source: [github.com/kubernetes/autoscaler@cluster-autoscaler-1.23.0, github.com/kubernetes/csi-translation-lib@83cf1e337910]
unknownKeys: refused
anyCaseKeys: true
parameters:
  diskformat: {oneOf: [thin, zeroedthick, eagerzeroedthick], anyCase: true, bad: warn}
  datastore: {}
  fsType: {}
  storagePolicyName: {}
  hostFailuresToTolerate: {type: integer, min: 0, max: 3}
  forceProvisioning: {type: integer, min: 0, max: 1}
  cacheReservation: {type: integer, min: 0, max: 100}
  diskStripes: {type: integer, min: 1, max: 12}
  objectSpaceReservation: {type: integer, min: 0, max: 100}
  iopsLimit: {type: integer, min: 0}
checks:
  - when: [hostFailuresToTolerate|forceProvisioning|cacheReservation|diskStripes|objectSpaceReservation|iopsLimit present, storagePolicyName set]
    problem: vSAN settings cannot be combined with storagePolicyName
    fix: Put them in the storage policy.
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
inTree:
  volumeField: vsphereVolume
  migration:
    to: csi.vsphere.vmware.com
    since: '1.25'
    # Locked in 1.26.0, and unlocked again in that minor's later patches.
    lockedSince: '1.27'
    translates: [fsType, storagePolicyName, datastore, diskformat, hostFailuresToTolerate, forceProvisioning,
      cacheReservation, diskStripes, objectSpaceReservation, iopsLimit]
    dropsOthers: true
    checks:
      - when: [diskformat present]
        unless: [diskformat in thin]
        problem: the CSI driver, which now serves this class, accepts only diskformat thin
        fix: 'Set diskformat: thin, and ask for thick disks in a storage policy.'
      - when: [hostFailuresToTolerate|forceProvisioning|cacheReservation|diskStripes|objectSpaceReservation|iopsLimit present]
        problem: the CSI driver, which now serves this class, refuses vSAN settings
        fix: Put them in a storage policy, and name it in storagePolicyName.
placement:
  attaches: true
