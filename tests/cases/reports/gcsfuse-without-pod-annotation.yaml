# expect: warn
# rule: missing-pod-annotation
# mention: gke-gcsfuse/volumes
# why: Without the annotation no sidecar is injected and the mount fails.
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
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: gcsfuse.csi.storage.gke.io
spec:
  attachRequired: false
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: vol-bucket
spec:
  capacity:
    storage: 10Gi
  accessModes:
  - ReadWriteMany
  persistentVolumeReclaimPolicy: Retain
  storageClassName: bucket
  claimRef:
    namespace: demo
    name: bucket
  csi:
    driver: gcsfuse.csi.storage.gke.io
    volumeHandle: example-bucket
status:
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: bucket
  namespace: demo
  annotations:
    pv.kubernetes.io/bind-completed: 'yes'
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 10Gi
  storageClassName: bucket
  volumeName: vol-bucket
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
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: bucket
