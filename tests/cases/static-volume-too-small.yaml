# expect: deny
# rule: no-default-class
# mention: To use "graphs-disk"
# why: The only free volume is half the size asked for.
apiVersion: v1
kind: PersistentVolume
metadata: {name: graphs-disk}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Retain
  hostPath: {path: /opt/graphs}
status: {phase: Available}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: graphs, namespace: app}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 2Gi}
