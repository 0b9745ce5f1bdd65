# expect: warn
# rule: invalid-mount-option
# mention: debug
# why: XFS has no debug option, so every mount fails.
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
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: xfs
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
mountOptions:
- debug
parameters:
  type: gp3
  csi.storage.k8s.io/fstype: xfs
