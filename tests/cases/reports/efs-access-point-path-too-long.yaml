# expect: deny
# rule: driver-refuses-claim
# mention: subPathPattern
# why: Base path, pattern and the unique suffix pass the 100 characters that EFS allows.
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: efs.csi.aws.com
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: efs
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: efs.csi.aws.com
volumeBindingMode: Immediate
parameters:
  provisioningMode: efs-ap
  fileSystemId: fs-0123456789abcdef0
  directoryPerms: '700'
  basePath: /dynamically_provisioned_volumes
  subPathPattern: ${.PVC.namespace}/${.PVC.name}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: reporting-service-shared-attachments
  namespace: demo
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 10Gi
  storageClassName: efs
