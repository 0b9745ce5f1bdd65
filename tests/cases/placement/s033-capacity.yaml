# outcome: stuck
# rule: no-node-for-volumes
# said: 0/5 nodes are available: 1 node(s) had untolerated taint(s), 2 node(s) did not have enough free storage, 2 node(s) didn't match Pod's node affinity/selector. | WaitForPodScheduled: waiting for pod app-0 to be scheduled
# after: install
apiVersion: v1
kind: Namespace
metadata: {name: s033}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: c1, namespace: s033}
storageClassName: s033
capacity: 9Gi
nodeTopology:
  matchLabels: {kubernetes.io/hostname: c1}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s033}
provisioner: pool.example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: app, namespace: s033}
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
      storageClassName: s033
  template:
    metadata:
      labels: {app: app}
    spec:
      containers:
      - name: app
        image: example.com/app:1
        volumeMounts:
        - {name: data0, mountPath: /data0}
      nodeSelector: {topology.kubernetes.io/zone: a}
      volumes: []
      terminationGracePeriodSeconds: 0
      restartPolicy: Always
