# expect: warn
# rule: driver-refuses-claim
# mention: 10Mi
# why: ONTAP refuses volumes under 20 MiB.
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: csi.trident.netapp.io
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: nas
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: csi.trident.netapp.io
volumeBindingMode: Immediate
parameters:
  backendType: ontap-nas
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
      storage: 10Mi
  storageClassName: nas
