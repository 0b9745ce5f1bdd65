# expect: warn
# rule: driver-refuses-claim
# mention: 0.1Gi
# why: 0.1Gi is stored as 107374182400m, which this provisioner cannot parse.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: jiva
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: openebs.io/provisioner-iscsi
volumeBindingMode: Immediate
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
      storage: 0.1Gi
  storageClassName: jiva
