# outcome: stuck
# rule: rollout-deadlock
# said: 0/5 nodes are available: 1 node(s) had untolerated taint(s), 4 node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod.
# after: rollout
apiVersion: v1
kind: Namespace
metadata: {name: s007}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s007}
provisioner: san.example.com
volumeBindingMode: Immediate
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data0, namespace: s007}
spec:
  accessModes: [ReadWriteOncePod]
  resources:
    requests: {storage: 5Gi}
  storageClassName: s007
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: s007}
spec:
  selector:
    matchLabels: {app: app}
  replicas: 1
  strategy: {}
  template:
    metadata:
      labels: {app: app}
    spec:
      containers:
      - name: app
        image: example.com/app:1
        volumeMounts:
        - {name: data0, mountPath: /data0}
      volumes:
      - name: data0
        persistentVolumeClaim: {claimName: data0}
      terminationGracePeriodSeconds: 0
      restartPolicy: Always
