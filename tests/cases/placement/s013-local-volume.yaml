# outcome: stuck
# rule: no-node-for-volumes
# said: 0/5 nodes are available: 1 node(s) had untolerated taint(s), 4 node(s) didn't find available persistent volumes to bind. | WaitForPodScheduled: waiting for pod app-0 to be scheduled
# after: install
apiVersion: v1
kind: Namespace
metadata: {name: s013}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: s013-0}
spec:
  storageClassName: s013
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  local: {path: /mnt/s013-0}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values: [c2]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s013}
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: app, namespace: s013}
spec:
  selector:
    matchLabels: {app: app}
  replicas: 1
  podManagementPolicy: Parallel
  volumeClaimTemplates:
  - metadata: {name: data0}
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 5Gi}
      storageClassName: s013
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
