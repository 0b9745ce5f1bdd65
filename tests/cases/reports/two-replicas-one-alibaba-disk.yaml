# expect: warn
# rule: volume-not-shareable
# mention: ReadWriteOnce
# why: Two replicas cannot attach one disk from two nodes.
apiVersion: v1
kind: Node
metadata:
  name: n1
  labels:
    kubernetes.io/hostname: n1
    kubernetes.io/os: linux
spec: {}
status:
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: v1
kind: Node
metadata:
  name: n2
  labels:
    kubernetes.io/hostname: n2
    kubernetes.io/os: linux
spec: {}
status:
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: diskplugin.csi.alibabacloud.com
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: disk
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: diskplugin.csi.alibabacloud.com
volumeBindingMode: WaitForFirstConsumer
parameters:
  type: cloud_efficiency
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: uploads
  namespace: demo
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 100Gi
  storageClassName: disk
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
  namespace: demo
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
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
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: uploads
