# report: true
# expect: warn
# rule: data-not-on-volume
# mention: /var/lib/postgresql
# why: The database directory is on no claim.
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
kind: PersistentVolumeClaim
metadata: {name: ledger-backup, namespace: app}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ledger-db, namespace: app}
spec:
  selector:
    matchLabels: {app: ledger-db}
  template:
    metadata:
      labels: {app: ledger-db}
    spec:
      containers:
      - name: main
        image: postgres:10-alpine
        env:
        - {name: POSTGRES_PASSWORD, value: example}
        volumeMounts:
        - {name: backup, mountPath: /var/lib/backup}
      volumes:
      - name: backup
        persistentVolumeClaim: {claimName: ledger-backup}
  replicas: 1
  strategy: {type: Recreate}
