# expect: warn
# rule: driver-requirement
# mention: nfs
# why: A disk cannot be formatted as nfs.
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: csi.ovirt.org
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: ovirt
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: csi.ovirt.org
volumeBindingMode: Immediate
parameters:
  storageDomainName: data
  csi.storage.k8s.io/fstype: nfs
