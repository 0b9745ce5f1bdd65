# expect: deny
# rule: driver-refuses-claim
# mention: ReadWriteMany
# why: RBD gives no shared filesystem; the claim needed the CephFS class.
apiVersion: v1
kind: Namespace
metadata:
  name: openshift-storage
---
apiVersion: v1
kind: Secret
metadata:
  name: rbd
  namespace: openshift-storage
type: Opaque
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: openshift-storage.rbd.csi.ceph.com
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: ceph-rbd
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: openshift-storage.rbd.csi.ceph.com
volumeBindingMode: Immediate
parameters:
  clusterID: openshift-storage
  pool: blocks
  imageFeatures: layering
  csi.storage.k8s.io/provisioner-secret-name: rbd
  csi.storage.k8s.io/provisioner-secret-namespace: openshift-storage
  csi.storage.k8s.io/node-stage-secret-name: rbd
  csi.storage.k8s.io/node-stage-secret-namespace: openshift-storage
  csi.storage.k8s.io/controller-expand-secret-name: rbd
  csi.storage.k8s.io/controller-expand-secret-namespace: openshift-storage
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: demo
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 10Gi
  storageClassName: ceph-rbd
