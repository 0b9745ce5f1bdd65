# expect: warn
# rule: no-node-for-volumes
# mention: fargate
# why: Every node is Fargate, which cannot attach EBS.
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: ebs.csi.aws.com
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: gp3
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
parameters:
  type: gp3
---
apiVersion: v1
kind: Node
metadata:
  name: fargate-1
  labels:
    kubernetes.io/hostname: fargate-1
    kubernetes.io/os: linux
    eks.amazonaws.com/compute-type: fargate
spec:
  taints:
  - key: eks.amazonaws.com/compute-type
    value: fargate
    effect: NoSchedule
status:
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: v1
kind: Node
metadata:
  name: fargate-2
  labels:
    kubernetes.io/hostname: fargate-2
    kubernetes.io/os: linux
    eks.amazonaws.com/compute-type: fargate
spec:
  taints:
  - key: eks.amazonaws.com/compute-type
    value: fargate
    effect: NoSchedule
status:
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: demo
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 10Gi
  storageClassName: gp3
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
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: data
