# expect: deny
# rule: claim-change-refused
# mention: storageClassName
# why: The upgrade sets the defaulted class of a bound claim to null.
# update: true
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
  name: vol-data
spec:
  capacity:
    storage: 10Gi
  accessModes:
  - ReadWriteOnce
  persistentVolumeReclaimPolicy: Retain
  storageClassName: longhorn
  claimRef:
    namespace: demo
    name: data
  csi:
    driver: driver.longhorn.io
    volumeHandle: lh-1
status:
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: demo
  labels:
    app.kubernetes.io/instance: app
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: app
    helm.toolkit.fluxcd.io/namespace: demo
  annotations:
    pv.kubernetes.io/bind-completed: 'yes'
    meta.helm.sh/release-name: app
    meta.helm.sh/release-namespace: demo
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 10Gi
  storageClassName: longhorn
  volumeName: vol-data
status:
  phase: Bound
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 10Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: demo
  labels:
    app.kubernetes.io/instance: app
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: app
    helm.toolkit.fluxcd.io/namespace: demo
  annotations:
    pv.kubernetes.io/bind-completed: 'yes'
    meta.helm.sh/release-name: app
    meta.helm.sh/release-namespace: demo
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 10Gi
  storageClassName: null
  volumeName: vol-data
