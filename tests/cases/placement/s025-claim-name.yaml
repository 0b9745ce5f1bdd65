# outcome: stuck
# rule: claim-not-found
# said: 0/5 nodes are available: persistentvolumeclaim "app-data0" not found. | WaitForFirstConsumer: waiting for first consumer to be created before binding
# after: install
apiVersion: v1
kind: Namespace
metadata: {name: s025}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s025}
provisioner: nfs.csi.k8s.io
volumeBindingMode: WaitForFirstConsumer
parameters: {server: nfs.example.com, share: /export}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data0, namespace: s025}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  storageClassName: s025
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: app, namespace: s025}
spec:
  selector:
    matchLabels: {app: app}
  replicas: 1
  podManagementPolicy: Parallel
  volumeClaimTemplates: []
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
        persistentVolumeClaim: {claimName: app-data0}
      terminationGracePeriodSeconds: 0
      restartPolicy: Always
