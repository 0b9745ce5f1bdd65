# report: true
# expect: warn
# rule: lost-and-found
# mention: lost+found
# why: Initdb refuses the root of a disk, which holds lost+found.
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
  - {name: cinder.csi.openstack.org, nodeID: node-1}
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
  - {name: cinder.csi.openstack.org, nodeID: node-2}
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
  - {name: cinder.csi.openstack.org, nodeID: node-3}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: cinder.csi.openstack.org}
spec: {attachRequired: true, fsGroupPolicy: ReadWriteOnceWithFSType}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: csi-cinder-high-speed
  annotations: {storageclass.kubernetes.io/is-default-class: 'true'}
provisioner: cinder.csi.openstack.org
reclaimPolicy: Delete
volumeBindingMode: Immediate
allowVolumeExpansion: true
parameters: {type: high-speed}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: pg-1, namespace: app}
spec:
  selector:
    matchLabels: {app: pg-1}
  template:
    metadata:
      labels: {app: pg-1}
    spec:
      containers:
      - name: main
        image: postgres:13.2
        env:
        - {name: POSTGRES_PASSWORD, value: example}
        - {name: PGDATA, value: /var/lib/postgresql/data}
        volumeMounts:
        - {name: db, mountPath: /var/lib/postgresql/data}
  replicas: 1
  serviceName: pg-1
  volumeClaimTemplates:
  - metadata: {name: db}
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 1Gi}
      storageClassName: csi-cinder-high-speed
