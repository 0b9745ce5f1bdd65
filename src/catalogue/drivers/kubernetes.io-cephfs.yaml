name: kubernetes.io/cephfs
version: Kubernetes 1.30
# The plugin is in 1.30. That 1.31 removed it was not read from the source.
unconfirmed: true
inTree:
  staticOnly: true
  removedIn: '1.31'
  volumeField: cephfs
