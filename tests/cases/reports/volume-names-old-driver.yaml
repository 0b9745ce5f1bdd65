# expect: warn
# rule: volume-driver-not-installed
# mention: hostpath.csi.k8s.io
# why: The driver is registered under its older name.
apiVersion: v1
kind: Node
metadata:
  name: n1
  labels:
    kubernetes.io/hostname: n1
    kubernetes.io/os: linux
spec: {}
status:
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: n1
spec:
  drivers:
  - name: csi-hostpath
    nodeID: n1
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: csi-hostpath
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: hostpath
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: csi-hostpath
volumeBindingMode: Immediate
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: v1
spec:
  capacity:
    storage: 10Gi
  accessModes:
  - ReadWriteOnce
  persistentVolumeReclaimPolicy: Retain
  storageClassName: hostpath
  csi:
    driver: hostpath.csi.k8s.io
    volumeHandle: h1
