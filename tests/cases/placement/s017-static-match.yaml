# outcome: stuck
# rule: no-matching-volume
# said: 0/5 nodes are available: 1 node(s) had untolerated taint(s), 4 node(s) didn't find available persistent volumes to bind. | WaitForPodScheduled: waiting for pod app-5f7dc4787-v76qg to be scheduled
# after: install
apiVersion: v1
kind: Namespace
metadata: {name: s017}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: s017-0}
spec:
  storageClassName: s017
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteMany]
  csi: {driver: san.example.com, volumeHandle: s017-0}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s017}
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data0, namespace: s017}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  storageClassName: s017
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: s017}
spec:
  selector:
    matchLabels: {app: app}
  replicas: 1
  strategy: {type: Recreate}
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
