# outcome: stuck
# rule: volume-not-shareable
# said: FailedAttachVolume: Multi-Attach error for volume "s005-0" Volume is already used by pod(s) app-w7ggj
# after: install
apiVersion: v1
kind: Namespace
metadata: {name: s005}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: s005-0}
spec:
  storageClassName: s005
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: san.example.com, volumeHandle: s005-0}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s005}
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: Immediate
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data0, namespace: s005}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  storageClassName: s005
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: app, namespace: s005}
spec:
  selector:
    matchLabels: {app: app}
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
