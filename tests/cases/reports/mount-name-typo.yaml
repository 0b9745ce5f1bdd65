# expect: deny
# rule: invalid-field
# mention: setings
# why: A mount names no volume; the API server refuses the Deployment.
---
apiVersion: v1
kind: Namespace
metadata: {name: app}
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
  nodeInfo: {kubeletVersion: v1.34.1}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-1}
spec:
  drivers: []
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
  nodeInfo: {kubeletVersion: v1.34.1}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-2}
spec:
  drivers: []
---
apiVersion: v1
kind: ConfigMap
metadata: {name: ip-mover, namespace: app}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ip-mover, namespace: app}
spec:
  replicas: 1
  selector:
    matchLabels: {app: ip-mover}
  template:
    metadata:
      labels: {app: ip-mover}
    spec:
      containers:
      - name: main
        image: registry.example/app:1.0
        volumeMounts:
        - {name: setings, mountPath: /mnt/settings}
      volumes:
      - name: settings
        configMap: {name: ip-mover}
