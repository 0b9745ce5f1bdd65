# expect: deny
# rule: impossible-restore
# mention: CSI
# why: Only a CSI volume can be cloned.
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
apiVersion: v1
kind: PersistentVolume
metadata:
  name: disk-1
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: ''
  nfs:
    server: files.example.com
    path: /export
  claimRef:
    namespace: demo
    name: source
status:
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: source
  namespace: demo
spec:
  accessModes:
  - ReadWriteOnce
  storageClassName: ''
  resources:
    requests:
      storage: 1Gi
  volumeName: disk-1
status:
  phase: Bound
  capacity:
    storage: 1Gi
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
    kind: PersistentVolumeClaim
    name: source
