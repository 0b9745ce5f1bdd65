name: kubernetes.io/flocker
version: Kubernetes 1.23
inTree:
  removedIn: '1.25'
  volumeField: flocker
