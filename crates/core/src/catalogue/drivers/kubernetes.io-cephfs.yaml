name: kubernetes.io/cephfs
version: Kubernetes 1.30
source: [github.com/kubernetes/autoscaler@cluster-autoscaler-1.30.0]
inTree:
  staticOnly: true
  removedIn: '1.31'
  volumeField: cephfs
claims:
  unsupported: [resize]
placement:
  attaches: false
