name: kubernetes.io/no-provisioner
version: Kubernetes 1.23
inTree:
  staticOnly: true
