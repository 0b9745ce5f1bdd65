# expect: warn
# rule: no-node-for-volumes
# mention: pd-balanced
# why: Every node is a C4 machine, which attaches Hyperdisk only.
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: pd.csi.storage.gke.io
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: standard-rwo
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: pd.csi.storage.gke.io
volumeBindingMode: WaitForFirstConsumer
parameters:
  type: pd-balanced
---
apiVersion: v1
kind: Node
metadata:
  name: n0
  labels:
    kubernetes.io/hostname: n0
    kubernetes.io/os: linux
    topology.kubernetes.io/zone: us-east1-b
    node.kubernetes.io/instance-type: c4-standard-16
    cloud.google.com/machine-family: c4
spec: {}
status:
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: n0
spec:
  drivers:
  - name: pd.csi.storage.gke.io
    nodeID: n0
    topologyKeys:
    - topology.kubernetes.io/zone
---
apiVersion: v1
kind: Node
metadata:
  name: n1
  labels:
    kubernetes.io/hostname: n1
    kubernetes.io/os: linux
    topology.kubernetes.io/zone: us-east1-b
    node.kubernetes.io/instance-type: c4-standard-16
    cloud.google.com/machine-family: c4
spec: {}
status:
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: n1
spec:
  drivers:
  - name: pd.csi.storage.gke.io
    nodeID: n1
    topologyKeys:
    - topology.kubernetes.io/zone
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
  namespace: demo
spec:
  replicas: 1
  serviceName: db
  selector:
    matchLabels:
      app: db
  template:
    metadata:
      labels:
        app: db
    spec:
      containers:
      - name: main
        image: registry.example.com/app:1
        volumeMounts:
        - name: data
          mountPath: /mnt/data
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 10Gi
