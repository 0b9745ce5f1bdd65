name: kubernetes.io/cinder
version: Kubernetes 1.23
source: [github.com/kubernetes/autoscaler@cluster-autoscaler-1.23.0, github.com/kubernetes/csi-translation-lib@83cf1e337910]
unknownKeys: refused
anyCaseKeys: true
parameters:
  type: {}
  availability: {}
  fsType: {}
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
inTree:
  volumeField: cinder
  migration:
    to: cinder.csi.openstack.org
    since: '1.21'
    lockedSince: '1.24'
    translates: [fsType]
placement:
  attaches: true
  within: zone
