# expect: warn
# rule: zonal-volume-bound-early
# mention: WaitForFirstConsumer
# why: With Immediate binding the two disks of one pod can land in different zones.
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
    topology.kubernetes.io/zone: us-east1-c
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
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: pd.csi.storage.gke.io
volumeBindingMode: Immediate
parameters:
  type: pd-ssd
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: a
  namespace: demo
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 10Gi
  storageClassName: fast
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: b
  namespace: demo
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 10Gi
  storageClassName: fast
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
  namespace: demo
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: app
  template:
    metadata:
      labels:
        app: app
    spec:
      containers:
      - name: main
        image: registry.example.com/app:1
        volumeMounts:
        - name: v0
          mountPath: /mnt/v0
        - name: v1
          mountPath: /mnt/v1
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: a
      - name: v1
        persistentVolumeClaim:
          claimName: b
