# outcome: stuck
# rule: rollout-deadlock
# said: FailedAttachVolume: Multi-Attach error for volume "pvc-a6947749-2507-43cd-a587-e7eb14aa66d2" Volume is already used by pod(s) app-6ff9c7f84d-cpp6g
# after: rollout
apiVersion: v1
kind: Namespace
metadata: {name: s009}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s009}
provisioner: san.example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data0, namespace: s009}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  storageClassName: s009
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: s009}
spec:
  selector:
    matchLabels: {app: app}
  replicas: 1
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels: {app: app}
    spec:
      containers:
      - name: app
        image: example.com/app:1
        volumeMounts:
        - {name: data0, mountPath: /data0}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels: {app: app}
      volumes:
      - name: data0
        persistentVolumeClaim: {claimName: data0}
      terminationGracePeriodSeconds: 0
      restartPolicy: Always
