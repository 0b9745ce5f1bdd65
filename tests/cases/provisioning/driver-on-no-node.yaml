# expect: warn
# rule: driver-not-registered
# mention: hostpath.csi.k8s.io
# why: No CSINode lists the driver, so a provisioner that uses topology has none.
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: hostpath.csi.k8s.io
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: pool.csi.example.com
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: n1
spec:
  drivers:
  - name: pool.csi.example.com
    nodeID: n1
    topologyKeys:
    - topology.hostpath.csi/node
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: standard
provisioner: hostpath.csi.k8s.io
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: demo
spec:
  accessModes:
  - ReadWriteOnce
  storageClassName: standard
  resources:
    requests:
      storage: 1Gi
