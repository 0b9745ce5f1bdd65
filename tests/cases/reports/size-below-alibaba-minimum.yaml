# expect: deny
# rule: driver-refuses-claim
# mention: 20Mi
# why: The request is below the smallest disk of this type.
---
apiVersion: v1
kind: Namespace
metadata: {name: app}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, kubernetes.io/os: linux, kubernetes.io/arch: amd64, topology.kubernetes.io/zone: cn-beijing-a, topology.diskplugin.csi.alibabacloud.com/zone: cn-beijing-a}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-1}
spec:
  drivers:
  - name: diskplugin.csi.alibabacloud.com
    nodeID: node-1
    topologyKeys: [topology.diskplugin.csi.alibabacloud.com/zone]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: diskplugin.csi.alibabacloud.com}
spec:
  attachRequired: true
  volumeLifecycleModes: [Persistent]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: alicloud-disk-efficiency
  annotations: {storageclass.kubernetes.io/is-default-class: 'true'}
provisioner: diskplugin.csi.alibabacloud.com
reclaimPolicy: Delete
volumeBindingMode: Immediate
allowVolumeExpansion: true
parameters: {type: cloud_efficiency}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: broker, namespace: app}
spec:
  serviceName: broker
  replicas: 3
  selector:
    matchLabels: {app: broker}
  template:
    metadata:
      labels: {app: broker}
    spec:
      containers:
      - name: main
        image: registry.example/app:1.0
        volumeMounts:
        - {name: data, mountPath: /mnt/data}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 20Mi}
      storageClassName: alicloud-disk-efficiency
