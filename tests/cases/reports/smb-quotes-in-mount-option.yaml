# expect: warn
# rule: invalid-mount-option
# mention: domain
# why: No shell strips the quotes, so the server sees another domain.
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
  name: smb.csi.k8s.io
spec: {}
---
apiVersion: v1
kind: Secret
metadata:
  name: smb
  namespace: demo
type: Opaque
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: smb
provisioner: smb.csi.k8s.io
volumeBindingMode: Immediate
mountOptions:
- dir_mode=0770
- domain="CORP"
parameters:
  source: //files.example.com/share
  csi.storage.k8s.io/provisioner-secret-name: smb
  csi.storage.k8s.io/provisioner-secret-namespace: demo
  csi.storage.k8s.io/node-stage-secret-name: smb
  csi.storage.k8s.io/node-stage-secret-namespace: demo
