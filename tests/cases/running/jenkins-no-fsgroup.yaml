# report: true
# expect: warn
# rule: volume-not-writable
# mention: fsGroup
# why: Jenkins runs as 1000 on a root-owned disk with no fsGroup.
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
  drivers:
  - {name: driver.longhorn.io, nodeID: node-1}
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
  drivers:
  - {name: driver.longhorn.io, nodeID: node-2}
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
  drivers:
  - {name: driver.longhorn.io, nodeID: node-3}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: driver.longhorn.io}
spec: {attachRequired: true, fsGroupPolicy: ReadWriteOnceWithFSType}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: longhorn
  annotations: {storageclass.kubernetes.io/is-default-class: 'true'}
provisioner: driver.longhorn.io
reclaimPolicy: Delete
volumeBindingMode: Immediate
allowVolumeExpansion: true
parameters: {numberOfReplicas: '3', staleReplicaTimeout: '30', fsType: ext4}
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
        image: jenkins/jenkins:lts
        volumeMounts:
        - {name: store, mountPath: /var/jenkins_home}
      volumes:
      - name: store
        persistentVolumeClaim: {claimName: store}
  replicas: 1
  serviceName: svc
