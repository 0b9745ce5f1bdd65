# report: true
# expect: warn
# rule: claim-bound-too-late
# mention: shop-files
# why: The chart renders a late-binding claim but not its Deployment, so helm --wait times out.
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
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shop-mariadb
  namespace: app
  labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: shop}
  annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: app}
spec:
  selector:
    matchLabels: {app: shop-mariadb}
  template:
    metadata:
      labels: {app: shop-mariadb}
    spec:
      containers:
      - name: main
        image: bitnami/mariadb:11.4
        volumeMounts:
        - {name: data, mountPath: /bitnami/mariadb}
      securityContext: {fsGroup: 1001}
  replicas: 1
  serviceName: shop-mariadb
  volumeClaimTemplates:
  - metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 10Gi}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: shop-files
  namespace: app
  labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: shop}
  annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: app}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
