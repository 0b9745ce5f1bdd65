name: kubernetes.io/no-provisioner
version: Kubernetes 1.23
source: [github.com/kubernetes/autoscaler@cluster-autoscaler-1.23.0]
inTree:
  staticOnly: true
