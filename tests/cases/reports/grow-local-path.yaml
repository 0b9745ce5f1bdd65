# expect: deny
# rule: expansion-not-allowed
# mention: allowVolumeExpansion
# why: The class does not allow expansion; the API server refuses the change.
# update: true
---
apiVersion: v1
kind: Namespace
metadata: {name: app}
---
apiVersion: v1
kind: Namespace
metadata: {name: kube-system}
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
  drivers: []
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: local-path-provisioner, namespace: kube-system}
spec:
  replicas: 1
  selector:
    matchLabels: {app: local-path-provisioner}
  template:
    metadata:
      labels: {app: local-path-provisioner}
    spec:
      containers:
      - name: main
        image: registry.example/local-path-provisioner:1.0
        env:
        - {name: PROVISIONER_NAME, value: rancher.io/local-path}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: local-path-slow
  annotations: {storageclass.kubernetes.io/is-default-class: 'true'}
provisioner: rancher.io/local-path
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pvc-b8145044-3c4e-56ff-9e7f-bbfaa030f57e
  annotations: {pv.kubernetes.io/provisioned-by: rancher.io/local-path}
spec:
  capacity: {storage: 2Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Delete
  hostPath: {path: /var/lib/lp/media}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values: [node-1]
  claimRef: {apiVersion: v1, kind: PersistentVolumeClaim, namespace: app, name: media, uid: b8145044-3c4e-56ff-9e7f-bbfaa030f57e}
  storageClassName: local-path-slow
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: media
  namespace: app
  annotations: {pv.kubernetes.io/bind-completed: 'yes', pv.kubernetes.io/bound-by-controller: 'yes', volume.kubernetes.io/storage-provisioner: rancher.io/local-path}
  uid: b8145044-3c4e-56ff-9e7f-bbfaa030f57e
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 2Gi}
  storageClassName: local-path-slow
  volumeName: pvc-b8145044-3c4e-56ff-9e7f-bbfaa030f57e
  volumeMode: Filesystem
status:
  phase: Bound
  accessModes: [ReadWriteOnce]
  capacity: {storage: 2Gi}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: media
  namespace: app
  annotations: {pv.kubernetes.io/bind-completed: 'yes', pv.kubernetes.io/bound-by-controller: 'yes', volume.kubernetes.io/storage-provisioner: rancher.io/local-path}
  uid: b8145044-3c4e-56ff-9e7f-bbfaa030f57e
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 40Gi}
  storageClassName: local-path-slow
  volumeName: pvc-b8145044-3c4e-56ff-9e7f-bbfaa030f57e
  volumeMode: Filesystem
status:
  phase: Bound
  accessModes: [ReadWriteOnce]
  capacity: {storage: 2Gi}
