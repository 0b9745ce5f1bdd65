# expect: warn
# rule: parameter-namespace-not-found
# mention: nfsServerNamespace
# why: The parameter names a namespace that does not exist.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: local-path
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: rancher.io/local-path
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: Namespace
metadata:
  name: rook-nfs
---
apiVersion: nfs.rook.io/v1alpha1
kind: NFSServer
metadata:
  name: rook-nfs
  namespace: rook-nfs
spec:
  replicas: 1
  exports:
  - name: share
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: nfs
provisioner: nfs.rook.io/rook-nfs-provisioner
volumeBindingMode: Immediate
parameters:
  exportName: share
  nfsServerName: rook-nfs
  nfsServerNamespace: rok-nfs
