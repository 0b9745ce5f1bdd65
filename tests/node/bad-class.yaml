apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: bad
provisioner: ebs.csi.aws.com
parameters:
  reclaimPolicy: Retain
