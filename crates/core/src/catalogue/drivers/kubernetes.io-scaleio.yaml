name: kubernetes.io/scaleio
version: Kubernetes 1.21
source: [github.com/kubernetes/autoscaler@cluster-autoscaler-1.21.0]
parameters:
  gateway: {required: true}
  secretRef: {required: true}
  system: {required: true}
  storagePool: {required: true}
  protectionDomain: {required: true}
  secretNamespace: {}
  storageMode: {}
  sslEnabled: {}
  readOnly: {}
  fsType: {}
claims:
  filesystem: [ReadWriteOnce, ReadOnlyMany]
  block: []
  unsupported: [resize]
inTree:
  removedIn: '1.22'
  volumeField: scaleIO
placement:
  attaches: false
