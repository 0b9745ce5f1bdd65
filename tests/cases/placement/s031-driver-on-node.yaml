# outcome: stuck
# rule: no-node-for-volumes
# said: 0/5 nodes are available: 1 node(s) had untolerated taint(s), 2 node(s) didn't match Pod's node affinity/selector, 2 node(s) exceed max volume count.
# after: install
apiVersion: v1
kind: Namespace
metadata: {name: s031}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s031}
provisioner: few.example.com
volumeBindingMode: Immediate
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: app, namespace: s031}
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
      storageClassName: s031
  - metadata: {name: data1}
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 5Gi}
      storageClassName: s031
  - metadata: {name: data2}
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 5Gi}
      storageClassName: s031
  template:
    metadata:
      labels: {app: app}
    spec:
      containers:
      - name: app
        image: example.com/app:1
        volumeMounts:
        - {name: data0, mountPath: /data0}
        - {name: data1, mountPath: /data1}
        - {name: data2, mountPath: /data2}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: topology.kubernetes.io/zone
                operator: In
                values: [a]
      volumes: []
      terminationGracePeriodSeconds: 0
      restartPolicy: Always
