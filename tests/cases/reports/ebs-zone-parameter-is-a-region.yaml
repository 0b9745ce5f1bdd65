# expect: warn
# rule: unknown-zone
# mention: zone
# why: The zone parameter holds a region, so no node is in that zone.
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
kind: Node
metadata:
  name: n0
  labels:
    kubernetes.io/hostname: n0
    kubernetes.io/os: linux
    topology.kubernetes.io/zone: eu-west-1a
spec: {}
status:
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: n0
spec:
  drivers:
  - name: ebs.csi.aws.com
    nodeID: n0
    topologyKeys:
    - topology.kubernetes.io/zone
---
apiVersion: v1
kind: Node
metadata:
  name: n1
  labels:
    kubernetes.io/hostname: n1
    kubernetes.io/os: linux
    topology.kubernetes.io/zone: eu-west-1b
spec: {}
status:
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: n1
spec:
  drivers:
  - name: ebs.csi.aws.com
    nodeID: n1
    topologyKeys:
    - topology.kubernetes.io/zone
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: slow
provisioner: kubernetes.io/aws-ebs
volumeBindingMode: Immediate
parameters:
  type: io1
  iopsPerGB: '10'
  zone: eu-west-1
