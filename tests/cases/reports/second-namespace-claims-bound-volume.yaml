# expect: warn
# rule: volume-cannot-bind
# mention: vol-shared
# why: A volume binds to one claim only.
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
  name: vol-shared
spec:
  capacity:
    storage: 10Gi
  accessModes:
  - ReadWriteMany
  persistentVolumeReclaimPolicy: Retain
  storageClassName: longhorn
  claimRef:
    namespace: other
    name: shared
  csi:
    driver: driver.longhorn.io
    volumeHandle: lh-1
status:
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: shared
  namespace: other
  annotations:
    pv.kubernetes.io/bind-completed: 'yes'
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 10Gi
  storageClassName: longhorn
  volumeName: vol-shared
status:
  phase: Bound
  accessModes:
  - ReadWriteMany
  capacity:
    storage: 10Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: demo
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 10Gi
  storageClassName: longhorn
  volumeName: vol-shared
