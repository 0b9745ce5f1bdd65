name: kubernetes.io/flocker
version: Kubernetes 1.23
source: [github.com/kubernetes/autoscaler@cluster-autoscaler-1.23.0]
claims:
  block: []
  unsupported: [resize]
inTree:
  removedIn: '1.25'
  volumeField: flocker
placement:
  attaches: false
