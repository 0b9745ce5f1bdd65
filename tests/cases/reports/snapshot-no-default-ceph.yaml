# expect: warn
# rule: no-default-snapshot-class
# mention: volumeSnapshotClassName|VolumeSnapshotClass
# why: The snapshot names no class and its driver has no default class.
---
apiVersion: v1
kind: Namespace
metadata: {name: app}
---
apiVersion: v1
kind: Namespace
metadata: {name: rook-ceph}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-1}
spec:
  drivers:
  - {name: rook-ceph.rbd.csi.ceph.com, nodeID: node-1}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-2}
spec:
  drivers:
  - {name: rook-ceph.rbd.csi.ceph.com, nodeID: node-2}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-3}
spec:
  drivers:
  - {name: rook-ceph.rbd.csi.ceph.com, nodeID: node-3}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: rook-ceph.rbd.csi.ceph.com}
spec:
  attachRequired: true
  volumeLifecycleModes: [Persistent]
---
apiVersion: v1
kind: Secret
metadata: {name: rook-csi-rbd-provisioner, namespace: rook-ceph}
stringData: {user: placeholder, key: placeholder}
---
apiVersion: v1
kind: Secret
metadata: {name: rook-csi-rbd-node, namespace: rook-ceph}
stringData: {user: placeholder, key: placeholder}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: ceph-rbd
  annotations: {storageclass.kubernetes.io/is-default-class: 'true'}
provisioner: rook-ceph.rbd.csi.ceph.com
reclaimPolicy: Delete
volumeBindingMode: Immediate
allowVolumeExpansion: true
parameters: {clusterID: rook-ceph, pool: blockpool, imageFormat: '2', imageFeatures: layering, csi.storage.k8s.io/provisioner-secret-name: rook-csi-rbd-provisioner,
  csi.storage.k8s.io/provisioner-secret-namespace: rook-ceph, csi.storage.k8s.io/controller-expand-secret-name: rook-csi-rbd-provisioner, csi.storage.k8s.io/controller-expand-secret-namespace: rook-ceph,
  csi.storage.k8s.io/node-stage-secret-name: rook-csi-rbd-node, csi.storage.k8s.io/node-stage-secret-namespace: rook-ceph}
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotClass
metadata: {name: rbd-snaps}
driver: rook-ceph.rbd.csi.ceph.com
deletionPolicy: Delete
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pvc-84361e39-661c-5ff5-8191-f52b349fc50a
  annotations: {pv.kubernetes.io/provisioned-by: rook-ceph.rbd.csi.ceph.com}
spec:
  capacity: {storage: 10Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Delete
  csi:
    driver: rook-ceph.rbd.csi.ceph.com
    volumeHandle: vol-69b619cb6db95b00b
    nodeStageSecretRef: {name: rook-csi-rbd-node, namespace: rook-ceph}
    volumeAttributes: {clusterID: rook-ceph}
    controllerExpandSecretRef: {name: rook-csi-rbd-provisioner, namespace: rook-ceph}
  claimRef: {apiVersion: v1, kind: PersistentVolumeClaim, namespace: app, name: photos, uid: 84361e39-661c-5ff5-8191-f52b349fc50a}
  storageClassName: ceph-rbd
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: photos
  namespace: app
  annotations: {pv.kubernetes.io/bind-completed: 'yes', pv.kubernetes.io/bound-by-controller: 'yes', volume.kubernetes.io/storage-provisioner: rook-ceph.rbd.csi.ceph.com}
  uid: 84361e39-661c-5ff5-8191-f52b349fc50a
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
  storageClassName: ceph-rbd
  volumeName: pvc-84361e39-661c-5ff5-8191-f52b349fc50a
  volumeMode: Filesystem
status:
  phase: Bound
  accessModes: [ReadWriteOnce]
  capacity: {storage: 10Gi}
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshot
metadata: {name: sync, namespace: app}
spec:
  source: {persistentVolumeClaimName: photos}
