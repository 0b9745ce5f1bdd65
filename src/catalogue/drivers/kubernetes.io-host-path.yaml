# Provisions only where the controller manager enables it.
name: kubernetes.io/host-path
version: Kubernetes 1.23
inTree: {}
