# expect: deny
# rule: claim-change-refused
# mention: volumeName
# why: A forced upgrade replaces the claim and so drops volumeName; the API server refuses it.
# update: true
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
  - {name: kadalu, nodeID: node-1}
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
  - {name: kadalu, nodeID: node-2}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: kadalu}
spec:
  attachRequired: false
  volumeLifecycleModes: [Persistent]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: kadalu.files
  annotations: {storageclass.kubernetes.io/is-default-class: 'true'}
provisioner: kadalu
reclaimPolicy: Delete
volumeBindingMode: Immediate
allowVolumeExpansion: true
parameters: {storage_name: files}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pvc-a2e03ba4-fcdc-5d25-a5ba-d7c802d9f0c3
  annotations: {pv.kubernetes.io/provisioned-by: kadalu}
spec:
  capacity: {storage: 20Gi}
  accessModes: [ReadWriteMany]
  persistentVolumeReclaimPolicy: Delete
  csi: {driver: kadalu, volumeHandle: vol-eef7c5a491315e5c8}
  claimRef: {apiVersion: v1, kind: PersistentVolumeClaim, namespace: app, name: files, uid: a2e03ba4-fcdc-5d25-a5ba-d7c802d9f0c3}
  storageClassName: kadalu.files
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: files
  namespace: app
  annotations: {pv.kubernetes.io/bind-completed: 'yes', pv.kubernetes.io/bound-by-controller: 'yes', volume.kubernetes.io/storage-provisioner: kadalu}
  uid: a2e03ba4-fcdc-5d25-a5ba-d7c802d9f0c3
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 20Gi}
  storageClassName: kadalu.files
  volumeName: pvc-a2e03ba4-fcdc-5d25-a5ba-d7c802d9f0c3
  volumeMode: Filesystem
status:
  phase: Bound
  accessModes: [ReadWriteMany]
  capacity: {storage: 20Gi}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: files, namespace: app, uid: a2e03ba4-fcdc-5d25-a5ba-d7c802d9f0c3}
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 20Gi}
  storageClassName: kadalu.files
  volumeMode: Filesystem
