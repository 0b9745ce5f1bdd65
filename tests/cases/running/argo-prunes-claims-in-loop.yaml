# report: true
# expect: warn
# rule: argocd-prunes-storage
# mention: prune
# why: The operator copies the instance label to its claim, which Argo CD prunes in a loop.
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
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Ubuntu 24.04 LTS, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-1}
spec:
  drivers: []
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
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Ubuntu 24.04 LTS, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-2}
spec:
  drivers: []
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
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Ubuntu 24.04 LTS, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-3}
spec:
  drivers: []
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: local-path-provisioner, namespace: kube-system}
spec:
  selector:
    matchLabels: {app: local-path-provisioner}
  template:
    metadata:
      labels: {app: local-path-provisioner}
    spec:
      containers:
      - {name: main, image: 'rancher/local-path-provisioner:v0.0.31'}
  replicas: 1
  strategy: {type: Recreate}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: local-path
  annotations: {storageclass.kubernetes.io/is-default-class: 'true'}
provisioner: rancher.io/local-path
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: Namespace
metadata: {name: argocd}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: events
  namespace: argocd
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  project: default
  source: {repoURL: 'https://git.example/ops.git', path: events, targetRevision: main}
  destination: {server: 'https://kubernetes.default.svc', namespace: app}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pvc-22203fbc-6eb9-5c93-94b8-fb06c3b22f31
  annotations: {pv.kubernetes.io/provisioned-by: rancher.io/local-path}
spec:
  capacity: {storage: 10Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Delete
  claimRef: {apiVersion: v1, kind: PersistentVolumeClaim, namespace: app, name: vmsingle-events, uid: 22203fbc-6eb9-5c93-94b8-fb06c3b22f31}
  local: {path: /var/lib/rancher/k3s/storage/pvc-22203fbc-6eb9-5c93-94b8-fb06c3b22f31}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values: [node-1]
  storageClassName: local-path
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: vmsingle-events
  namespace: app
  labels: {app.kubernetes.io/instance: events}
  annotations: {pv.kubernetes.io/bind-completed: 'yes', pv.kubernetes.io/bound-by-controller: 'yes', volume.kubernetes.io/storage-provisioner: rancher.io/local-path}
  uid: 22203fbc-6eb9-5c93-94b8-fb06c3b22f31
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
  volumeName: pvc-22203fbc-6eb9-5c93-94b8-fb06c3b22f31
  volumeMode: Filesystem
  storageClassName: local-path
status:
  phase: Bound
  accessModes: [ReadWriteOnce]
  capacity: {storage: 10Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: vmsingle-events
  namespace: app
  labels: {app.kubernetes.io/instance: events}
spec:
  selector:
    matchLabels: {app: vmsingle-events}
  template:
    metadata:
      labels: {app: vmsingle-events}
    spec:
      containers:
      - name: main
        image: victoriametrics/victoria-metrics:v1.102.1
        volumeMounts:
        - {name: data, mountPath: /victoria-metrics-data}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: vmsingle-events}
  replicas: 1
  strategy: {type: Recreate}
