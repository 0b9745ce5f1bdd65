# outcome: stuck
# rule: no-node-for-volumes
# said: 0/5 nodes are available: 1 node(s) had untolerated taint(s), 2 node(s) didn't match PersistentVolume's node affinity, 2 node(s) didn't match Pod's node affinity/selector.
# after: install
apiVersion: v1
kind: Namespace
metadata: {name: s011}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s011}
provisioner: ebs.csi.aws.com
volumeBindingMode: Immediate
allowedTopologies:
- matchLabelExpressions:
  - key: topology.kubernetes.io/zone
    values: [c]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data0, namespace: s011}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  storageClassName: s011
---
apiVersion: batch/v1
kind: Job
metadata: {name: app, namespace: s011}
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
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: topology.kubernetes.io/zone
                operator: NotIn
                values: [b, c]
      volumes:
      - name: data0
        persistentVolumeClaim: {claimName: data0}
      terminationGracePeriodSeconds: 0
      restartPolicy: Never
