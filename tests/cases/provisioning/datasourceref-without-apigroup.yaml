# expect: deny
# rule: invalid-field
# mention: apiGroup
# why: The API server refuses it, and check promises to report that.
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
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshot
metadata:
  name: nightly
  namespace: demo
spec:
  volumeSnapshotClassName: standard
  source:
    persistentVolumeClaimName: source
status:
  readyToUse: true
  restoreSize: 1Gi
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
  dataSourceRef:
    kind: VolumeSnapshot
    name: nightly
