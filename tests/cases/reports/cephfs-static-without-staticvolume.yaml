# expect: warn
# rule: driver-refuses-volume
# mention: staticVolume
# why: Without staticVolume the driver takes the hand-written handle for one of its own and cannot stage it.
apiVersion: v1
kind: Namespace
metadata:
  name: rook-ceph
---
apiVersion: v1
kind: Secret
metadata:
  name: cephfs
  namespace: rook-ceph
type: Opaque
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: rook-ceph.cephfs.csi.ceph.com
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: cephfs
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: rook-ceph.cephfs.csi.ceph.com
volumeBindingMode: Immediate
parameters:
  clusterID: rook-ceph
  fsName: fs
  csi.storage.k8s.io/provisioner-secret-name: cephfs
  csi.storage.k8s.io/provisioner-secret-namespace: rook-ceph
  csi.storage.k8s.io/node-stage-secret-name: cephfs
  csi.storage.k8s.io/node-stage-secret-namespace: rook-ceph
  csi.storage.k8s.io/controller-expand-secret-name: cephfs
  csi.storage.k8s.io/controller-expand-secret-namespace: rook-ceph
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: archive
spec:
  capacity:
    storage: 10Gi
  accessModes:
  - ReadWriteMany
  persistentVolumeReclaimPolicy: Retain
  csi:
    driver: rook-ceph.cephfs.csi.ceph.com
    volumeHandle: archive
    nodeStageSecretRef:
      name: cephfs
      namespace: rook-ceph
    volumeAttributes:
      clusterID: rook-ceph
      fsName: fs
      preProvisionedVolume: 'true'
      rootPath: /archive
