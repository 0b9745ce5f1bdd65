# report: true
# expect: warn
# rule: volume-not-writable
# mention: fsGroup
# why: An image with a non-root user gets a root-owned disk and no fsGroup.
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
  labels: {kubernetes.io/hostname: node-1, kubernetes.io/os: linux, kubernetes.io/arch: amd64, topology.kubernetes.io/zone: us-central1-a, topology.gke.io/zone: us-central1-a}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Container-Optimized OS from Google, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-1}
spec:
  drivers:
  - name: pd.csi.storage.gke.io
    nodeID: node-1
    topologyKeys: [topology.gke.io/zone]
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2, kubernetes.io/os: linux, kubernetes.io/arch: amd64, topology.kubernetes.io/zone: us-central1-a, topology.gke.io/zone: us-central1-a}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Container-Optimized OS from Google, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-2}
spec:
  drivers:
  - name: pd.csi.storage.gke.io
    nodeID: node-2
    topologyKeys: [topology.gke.io/zone]
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3, kubernetes.io/os: linux, kubernetes.io/arch: amd64, topology.kubernetes.io/zone: us-central1-a, topology.gke.io/zone: us-central1-a}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Container-Optimized OS from Google, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-3}
spec:
  drivers:
  - name: pd.csi.storage.gke.io
    nodeID: node-3
    topologyKeys: [topology.gke.io/zone]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: pd.csi.storage.gke.io}
spec: {attachRequired: true, fsGroupPolicy: ReadWriteOnceWithFSType}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: standard-rwo
  annotations: {storageclass.kubernetes.io/is-default-class: 'true'}
provisioner: pd.csi.storage.gke.io
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
parameters: {type: pd-balanced}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: store, namespace: app}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: svc, namespace: app}
spec:
  selector:
    matchLabels: {app: svc}
  template:
    metadata:
      labels: {app: svc}
    spec:
      containers:
      - name: main
        image: persesdev/perses:v0.48.0
        volumeMounts:
        - {name: store, mountPath: /perses}
      volumes:
      - name: store
        persistentVolumeClaim: {claimName: store}
  replicas: 1
  serviceName: svc
