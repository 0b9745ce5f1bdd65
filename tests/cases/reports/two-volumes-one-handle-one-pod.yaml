# expect: warn
# rule: volume-listed-twice
# mention: volumeHandle
# why: The kubelet takes two volumes with one handle for one, and the pod never starts.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: local-path
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: rancher.io/local-path
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: csi.weka.io
spec: {}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: vol-model
spec:
  capacity:
    storage: 10Gi
  accessModes:
  - ReadWriteMany
  persistentVolumeReclaimPolicy: Retain
  claimRef:
    namespace: demo
    name: model
  csi:
    driver: csi.weka.io
    volumeHandle: dir/v1/fs/work
status:
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: model
  namespace: demo
  annotations:
    pv.kubernetes.io/bind-completed: 'yes'
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 10Gi
  storageClassName: ''
  volumeName: vol-model
status:
  phase: Bound
  accessModes:
  - ReadWriteMany
  capacity:
    storage: 10Gi
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: vol-logs
spec:
  capacity:
    storage: 10Gi
  accessModes:
  - ReadWriteMany
  persistentVolumeReclaimPolicy: Retain
  claimRef:
    namespace: demo
    name: logs
  csi:
    driver: csi.weka.io
    volumeHandle: dir/v1/fs/work
status:
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: logs
  namespace: demo
  annotations:
    pv.kubernetes.io/bind-completed: 'yes'
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 10Gi
  storageClassName: ''
  volumeName: vol-logs
status:
  phase: Bound
  accessModes:
  - ReadWriteMany
  capacity:
    storage: 10Gi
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
          claimName: model
      - name: v1
        persistentVolumeClaim:
          claimName: logs
