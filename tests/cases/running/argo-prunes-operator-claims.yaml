# report: true
# expect: warn
# rule: argocd-prunes-storage
# mention: prune
# why: The operator copies the Argo CD tracking label to its claims, which are then pruned.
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
  labels: {kubernetes.io/hostname: node-1, kubernetes.io/os: linux, kubernetes.io/arch: amd64, topology.kubernetes.io/zone: us-east-1a}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Amazon Linux 2023, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-1}
spec:
  drivers:
  - name: ebs.csi.aws.com
    nodeID: node-1
    topologyKeys: [topology.kubernetes.io/zone]
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2, kubernetes.io/os: linux, kubernetes.io/arch: amd64, topology.kubernetes.io/zone: us-east-1b}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Amazon Linux 2023, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-2}
spec:
  drivers:
  - name: ebs.csi.aws.com
    nodeID: node-2
    topologyKeys: [topology.kubernetes.io/zone]
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3, kubernetes.io/os: linux, kubernetes.io/arch: amd64, topology.kubernetes.io/zone: us-east-1a}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Amazon Linux 2023, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-3}
spec:
  drivers:
  - name: ebs.csi.aws.com
    nodeID: node-3
    topologyKeys: [topology.kubernetes.io/zone]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: ebs.csi.aws.com}
spec: {attachRequired: true, fsGroupPolicy: ReadWriteOnceWithFSType}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: gp2}
provisioner: kubernetes.io/aws-ebs
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
parameters: {type: gp2, fsType: ext4}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: gp3
  annotations: {storageclass.kubernetes.io/is-default-class: 'true'}
provisioner: ebs.csi.aws.com
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
parameters: {type: gp3}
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
  name: pvc-5e842c46-d703-5b5d-897b-22ed8f701b8b
  annotations: {pv.kubernetes.io/provisioned-by: ebs.csi.aws.com}
spec:
  capacity: {storage: 10Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Delete
  claimRef: {apiVersion: v1, kind: PersistentVolumeClaim, namespace: app, name: data-chi-events-0-0-0, uid: 5e842c46-d703-5b5d-897b-22ed8f701b8b}
  csi: {driver: ebs.csi.aws.com, volumeHandle: vol-05e842c46d7035b5d, fsType: ext4}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values: [us-east-1a]
  storageClassName: gp3
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-chi-events-0-0-0
  namespace: app
  labels: {argocd.argoproj.io/instance: events, clickhouse.altinity.com/chi: events}
  annotations: {pv.kubernetes.io/bind-completed: 'yes', pv.kubernetes.io/bound-by-controller: 'yes', volume.kubernetes.io/storage-provisioner: ebs.csi.aws.com}
  uid: 5e842c46-d703-5b5d-897b-22ed8f701b8b
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
  volumeName: pvc-5e842c46-d703-5b5d-897b-22ed8f701b8b
  volumeMode: Filesystem
  storageClassName: gp3
status:
  phase: Bound
  accessModes: [ReadWriteOnce]
  capacity: {storage: 10Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: chi-events-0-0
  namespace: app
  labels: {argocd.argoproj.io/instance: events}
spec:
  selector:
    matchLabels: {app: chi-events-0-0}
  template:
    metadata:
      labels: {app: chi-events-0-0}
    spec:
      containers:
      - name: main
        image: clickhouse/clickhouse-server:23.8
        volumeMounts:
        - {name: data, mountPath: /var/lib/clickhouse}
  replicas: 1
  serviceName: chi-events-0-0
  volumeClaimTemplates:
  - metadata:
      name: data
      labels: {argocd.argoproj.io/instance: events}
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 10Gi}
