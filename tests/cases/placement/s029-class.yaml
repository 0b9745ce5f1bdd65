# outcome: stuck
# rule: class-not-found
# said: 0/5 nodes are available: pod has unbound immediate PersistentVolumeClaims. | ProvisioningFailed: storageclass.storage.k8s.io "s029" not found
# after: install
apiVersion: v1
kind: Namespace
metadata: {name: s029}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: app, namespace: s029}
spec:
  selector:
    matchLabels: {app: app}
  replicas: 1
  podManagementPolicy: OrderedReady
  volumeClaimTemplates:
  - metadata: {name: data0}
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 5Gi}
      storageClassName: s029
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
