name: kubernetes.io/gce-pd
version: Kubernetes 1.23
source: [github.com/kubernetes/autoscaler@cluster-autoscaler-1.23.0, github.com/kubernetes/csi-translation-lib@83cf1e337910]
unknownKeys: refused
anyCaseKeys: true
parameters:
  type: {oneOf: [pd-standard, pd-ssd], allowEmpty: true}
  replication-type: {oneOf: [none, regional-pd], anyCase: true}
  zone: {refersTo: zone}
  zones: {refersTo: zone, list: true}
  fsType: {}
checks:
  - when: [zone|zones present, class.allowedTopologies set]
    problem: zone and zones cannot be combined with allowedTopologies
    fix: Keep only allowedTopologies.
  - when: [zone present, zones present]
    problem: zone and zones cannot both be set
    fix: Keep only one of them.
  - when: [zone|zones present, class.volumeBindingMode in WaitForFirstConsumer]
    problem: zone and zones cannot be used with WaitForFirstConsumer
    fix: Use allowedTopologies instead.
  - when: [zone present, 'replication-type matches (?i)^regional-pd$']
    problem: a regional disk needs two zones, not zone
    fix: Use zones or allowedTopologies.
claims:
  filesystem: [ReadWriteOnce, ReadOnlyMany]
  block: [ReadWriteOnce, ReadOnlyMany]
inTree:
  volumeField: gcePersistentDisk
  migration:
    to: pd.csi.storage.gke.io
    since: '1.23'
    lockedSince: '1.25'
    translates: [fsType, zone, zones]
    checks:
      - when: [zone|zones present, class.allowedTopologies set]
        problem: zone and zones cannot be combined with allowedTopologies
        fix: Keep only allowedTopologies.
placement:
  attaches: true
  within: zone
  unless: ['replication-type matches (?i)^regional-pd$']
