# expect: warn
# rule: mounted-object-not-found
# mention: app-settings
# why: The mounted Secret does not exist.
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: disk.csi.azure.com
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: default
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: disk.csi.azure.com
volumeBindingMode: WaitForFirstConsumer
parameters:
  skuName: StandardSSD_LRS
---
apiVersion: v1
kind: Secret
metadata:
  name: other
  namespace: demo
type: Opaque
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
        secret:
          secretName: app-settings
