# outcome: stuck
# rule: no-node-for-volumes
# said: 0/5 nodes are available: 1 node(s) had untolerated taint(s), 4 node(s) didn't match PersistentVolume's node affinity.
# after: install
apiVersion: v1
kind: Namespace
metadata: {name: s019}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s019}
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: Immediate
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: s019-0}
spec:
  storageClassName: s019
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: san.example.com, volumeHandle: s019-0}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values: [c]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: s019-1}
spec:
  storageClassName: s019
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: san.example.com, volumeHandle: s019-1}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values: [b]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data0, namespace: s019}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  storageClassName: s019
  volumeName: s019-0
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data1, namespace: s019}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  storageClassName: s019
  volumeName: s019-1
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: app, namespace: s019}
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
        - {name: data1, mountPath: /data1}
      volumes:
      - name: data0
        persistentVolumeClaim: {claimName: data0}
      - name: data1
        persistentVolumeClaim: {claimName: data1}
      terminationGracePeriodSeconds: 0
      restartPolicy: Always
