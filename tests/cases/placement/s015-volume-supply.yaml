# outcome: stuck
# rule: too-few-volumes
# said: 0/5 nodes are available: 1 node(s) had untolerated taint(s), 4 node(s) didn't find available persistent volumes to bind. | WaitForPodScheduled: waiting for pod app-2 to be scheduled
# after: install
apiVersion: v1
kind: Namespace
metadata: {name: s015}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: s015-0}
spec:
  storageClassName: s015
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  local: {path: /mnt/s015-0}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values: [a1]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: s015-1}
spec:
  storageClassName: s015
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  local: {path: /mnt/s015-1}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values: [b1]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: s015-2}
spec:
  storageClassName: s015
  capacity: {storage: 5G}
  accessModes: [ReadWriteOnce]
  local: {path: /mnt/s015-2}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values: [c1]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s015}
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: app, namespace: s015}
spec:
  selector:
    matchLabels: {app: app}
  replicas: 3
  podManagementPolicy: OrderedReady
  volumeClaimTemplates:
  - metadata: {name: data0}
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 5Gi}
      storageClassName: s015
  template:
    metadata:
      labels: {app: app}
    spec:
      containers:
      - name: app
        image: example.com/app:1
        volumeMounts:
        - {name: data0, mountPath: /data0}
      volumes: []
      terminationGracePeriodSeconds: 0
      restartPolicy: Always
