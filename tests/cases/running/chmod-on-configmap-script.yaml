# report: true
# expect: warn
# rule: read-only-mount-written
# mention: read-only|defaultMode
# why: The command runs chmod on a script mounted from a ConfigMap.
---
apiVersion: v1
kind: Namespace
metadata: {name: app}
---
apiVersion: v1
kind: Namespace
metadata: {name: kube-system}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Ubuntu 24.04 LTS, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-1}
spec:
  drivers:
  - {name: disk.csi.azure.com, nodeID: node-1}
  - {name: file.csi.azure.com, nodeID: node-1}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Ubuntu 24.04 LTS, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-2}
spec:
  drivers:
  - {name: disk.csi.azure.com, nodeID: node-2}
  - {name: file.csi.azure.com, nodeID: node-2}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Ubuntu 24.04 LTS, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-3}
spec:
  drivers:
  - {name: disk.csi.azure.com, nodeID: node-3}
  - {name: file.csi.azure.com, nodeID: node-3}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.csi.azure.com}
spec: {attachRequired: true, fsGroupPolicy: File}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: file.csi.azure.com}
spec: {attachRequired: false, fsGroupPolicy: ReadWriteOnceWithFSType}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: default
  annotations: {storageclass.kubernetes.io/is-default-class: 'true'}
provisioner: disk.csi.azure.com
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
parameters: {skuname: StandardSSD_LRS}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: azurefile}
provisioner: file.csi.azure.com
reclaimPolicy: Delete
volumeBindingMode: Immediate
allowVolumeExpansion: true
parameters: {skuName: Standard_LRS}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: flow, namespace: app}
data: {run.sh: 'true'}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: flow, namespace: app}
spec:
  selector:
    matchLabels: {app: flow}
  template:
    metadata:
      labels: {app: flow}
    spec:
      containers:
      - name: main
        image: apache/nifi:1.8.0
        command: [/bin/sh, -c, chmod +x /opt/nifi/run.sh; /opt/nifi/run.sh]
        volumeMounts:
        - {name: run, mountPath: /opt/nifi/run.sh, subPath: run.sh}
        - {name: content, mountPath: /content}
      securityContext: {fsGroup: 1000}
      volumes:
      - name: run
        configMap: {name: flow}
  replicas: 3
  serviceName: flow
  volumeClaimTemplates:
  - metadata: {name: content}
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 5Gi}
