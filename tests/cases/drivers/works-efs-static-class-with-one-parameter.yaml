# expect: warn
# rule: driver-requirement
# why: The class only labels a ready-made volume, which binds.
# source: no driver call is made
apiVersion: v1
kind: PersistentVolume
metadata:
  name: ready
spec:
  capacity:
    storage: 5Gi
  accessModes:
  - ReadWriteMany
  storageClassName: subject
  csi:
    driver: efs.csi.aws.com
    volumeHandle: h1
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: efs.csi.aws.com
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: subject
provisioner: efs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
parameters:
  fileSystemId: fs-0123abcd
