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
  - {name: disk.csi.everest.io, nodeID: node-1}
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
  - {name: disk.csi.everest.io, nodeID: node-2}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.csi.everest.io}
spec:
  attachRequired: true
  volumeLifecycleModes: [Persistent]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: csi-disk
  annotations: {storageclass.kubernetes.io/is-default-class: 'true'}
provisioner: everest-csi-provisioner
reclaimPolicy: Delete
volumeBindingMode: Immediate
allowVolumeExpansion: true
parameters: {csi.storage.k8s.io/csi-driver-name: disk.csi.everest.io, everest.io/disk-volume-type: SSD}
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotClass
metadata: {name: disk-snaps}
driver: disk.csi.everest.io
deletionPolicy: Delete
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pvc-8f2fb28e-cdec-5769-9362-5530efd2f55d
  annotations: {pv.kubernetes.io/provisioned-by: disk.csi.everest.io}
spec:
  capacity: {storage: 10Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Delete
  csi: {driver: disk.csi.everest.io, volumeHandle: vol-4a6ce87cea795c1f8}
  claimRef: {apiVersion: v1, kind: PersistentVolumeClaim, namespace: app, name: data-cache-0, uid: 8f2fb28e-cdec-5769-9362-5530efd2f55d}
  storageClassName: csi-disk
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-cache-0
  namespace: app
  annotations: {pv.kubernetes.io/bind-completed: 'yes', pv.kubernetes.io/bound-by-controller: 'yes', volume.kubernetes.io/storage-provisioner: disk.csi.everest.io}
  uid: 8f2fb28e-cdec-5769-9362-5530efd2f55d
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
  storageClassName: csi-disk
  volumeName: pvc-8f2fb28e-cdec-5769-9362-5530efd2f55d
  volumeMode: Filesystem
status:
  phase: Bound
  accessModes: [ReadWriteOnce]
  capacity: {storage: 10Gi}
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshot
metadata: {name: backup, namespace: app}
spec:
  source: {persistentVolumeClaimName: data-cache-0}
