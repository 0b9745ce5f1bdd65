# expect: warn
# rule: exceeds-quota
# mention: quota
# why: The namespace quota has no room for the claim.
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
kind: ResourceQuota
metadata:
  name: storage
  namespace: demo
spec:
  hard:
    requests.storage: 50Gi
status:
  hard:
    requests.storage: 50Gi
  used:
    requests.storage: 45Gi
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: vol-old
spec:
  capacity:
    storage: 45Gi
  accessModes:
  - ReadWriteOnce
  persistentVolumeReclaimPolicy: Retain
  storageClassName: gp3
  claimRef:
    namespace: demo
    name: old
  csi:
    driver: ebs.csi.aws.com
    volumeHandle: vol-0123456789abcdef0
status:
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: old
  namespace: demo
  annotations:
    pv.kubernetes.io/bind-completed: 'yes'
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 45Gi
  storageClassName: gp3
  volumeName: vol-old
status:
  phase: Bound
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 45Gi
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
