name: kubernetes.io/storageos
version: Kubernetes 1.23
source: [github.com/kubernetes/autoscaler@cluster-autoscaler-1.23.0]
unknownKeys: refused
anyCaseKeys: true
parameters:
  adminSecretName: {}
  adminSecretNamespace: {}
  volumeNamespace: {}
  description: {}
  pool: {}
  fsType: {}
claims:
  filesystem: [ReadWriteOnce, ReadOnlyMany]
  block: []
  unsupported: [resize]
inTree:
  removedIn: '1.25'
  volumeField: storageos
placement:
  attaches: false
