name: kubernetes.io/quobyte
version: Kubernetes 1.23
source: [github.com/kubernetes/autoscaler@cluster-autoscaler-1.23.0]
unknownKeys: refused
anyCaseKeys: true
parameters:
  quobyteAPIServer: {required: true}
  registry: {required: true}
  adminSecretName: {}
  adminSecretNamespace: {}
  user: {}
  group: {}
  quobyteTenant: {}
  quobyteConfig: {}
  createQuota: {}
claims:
  block: []
  unsupported: [resize]
inTree:
  removedIn: '1.25'
  volumeField: quobyte
placement:
  attaches: false
