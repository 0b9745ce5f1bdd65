# expect: warn
# rule: volume-cannot-bind
# mention: claimRef
# why: The volume still refers to a deleted claim.
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: driver.longhorn.io
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: longhorn
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: driver.longhorn.io
volumeBindingMode: Immediate
allowVolumeExpansion: true
parameters:
  numberOfReplicas: '2'
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: kept
spec:
  capacity:
    storage: 10Gi
  accessModes:
  - ReadWriteOnce
  persistentVolumeReclaimPolicy: Retain
  storageClassName: longhorn
  claimRef:
    namespace: demo
    name: old
    uid: 11111111-1111-1111-1111-111111111111
  csi:
    driver: driver.longhorn.io
    volumeHandle: lh-1
status:
  phase: Released
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: demo
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 10Gi
  storageClassName: longhorn
  volumeName: kept
