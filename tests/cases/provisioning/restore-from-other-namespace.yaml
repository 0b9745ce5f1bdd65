# expect: warn
# rule: dropped-data-source
# mention: namespace
# why: Without the alpha gate CrossNamespaceVolumeDataSource, Kubernetes drops a dataSourceRef that has a namespace.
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
  namespace: backups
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
    apiGroup: snapshot.storage.k8s.io
    kind: VolumeSnapshot
    name: nightly
    namespace: backups
