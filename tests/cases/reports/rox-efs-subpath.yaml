# expect: warn
# rule: driver-refuses-volume
# mention: ReadOnlyMany
# why: The driver refuses to mount a volume whose access mode is ReadOnlyMany.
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
  - {name: efs.csi.aws.com, nodeID: node-1}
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
  - {name: efs.csi.aws.com, nodeID: node-2}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: efs.csi.aws.com}
spec:
  attachRequired: false
  volumeLifecycleModes: [Persistent]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: efs}
provisioner: efs.csi.aws.com
reclaimPolicy: Delete
volumeBindingMode: Immediate
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: reference-pv}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadOnlyMany]
  persistentVolumeReclaimPolicy: Retain
  csi: {driver: efs.csi.aws.com, volumeHandle: fs-0123456789abcdef0}
  claimRef: {apiVersion: v1, kind: PersistentVolumeClaim, namespace: app, name: reference, uid: b8290166-8b1a-5f4a-989f-27534c2749b1}
  storageClassName: efs
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: reference
  namespace: app
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
  uid: b8290166-8b1a-5f4a-989f-27534c2749b1
spec:
  accessModes: [ReadOnlyMany]
  resources:
    requests: {storage: 5Gi}
  storageClassName: efs
  volumeName: reference-pv
  volumeMode: Filesystem
status:
  phase: Bound
  accessModes: [ReadOnlyMany]
  capacity: {storage: 5Gi}
---
apiVersion: v1
kind: Pod
metadata: {name: reader, namespace: app}
spec:
  containers:
  - name: main
    image: registry.example/app:1.0
    volumeMounts:
    - {name: vol0, mountPath: /mnt/vol0, subPath: set1}
  volumes:
  - name: vol0
    persistentVolumeClaim: {claimName: reference}
