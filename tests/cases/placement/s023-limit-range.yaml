# outcome: stuck
# rule: outside-limit-range
# said: persistentvolumeclaims "data0" is forbidden: minimum storage usage per PersistentVolumeClaim is 6Gi, but request is 5Gi | 0/5 nodes are available: persistentvolumeclaim "data0" not found.
# after: install
apiVersion: v1
kind: Namespace
metadata: {name: s023}
---
apiVersion: v1
kind: LimitRange
metadata: {name: sizes, namespace: s023}
spec:
  limits:
  - type: PersistentVolumeClaim
    min: {storage: 6Gi}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s023}
provisioner: nfs.csi.k8s.io
volumeBindingMode: WaitForFirstConsumer
parameters: {server: nfs.example.com, share: /export}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data0, namespace: s023}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  storageClassName: s023
---
apiVersion: batch/v1
kind: Job
metadata: {name: app, namespace: s023}
spec:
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
      restartPolicy: Never
