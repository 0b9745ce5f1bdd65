# expect: warn
# rule: data-source-unavailable
# mention: nightly
# why: The missing Secret is used only for resizing; the claim fails on its snapshot.
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: hostpath.csi.k8s.io
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: standard
provisioner: hostpath.csi.k8s.io
parameters:
  csi.storage.k8s.io/controller-expand-secret-name: login
  csi.storage.k8s.io/controller-expand-secret-namespace: demo
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: demo
spec:
  accessModes:
  - ReadWriteOnce
  storageClassName: standard
  resources:
    requests:
      storage: 1Gi
  dataSource:
    apiGroup: snapshot.storage.k8s.io
    kind: VolumeSnapshot
    name: nightly
